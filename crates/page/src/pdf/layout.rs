//! The text of a PDF's page, in lines from top to bottom.

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt,
    font::{Glyph, GlyphRun},
    hayro_cmap::BfString,
    hayro_syntax::page::Page,
    interpret_page,
    kurbo::{BezPath, Point, Rect, Vec2},
};

/// A glyph's own coordinates have this many units to the font's size.
const EM: f64 = 1000.0;

/// In shares of the font's size.
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 1.2;
const SAME_LINE: f64 = 0.45;

/// Text that was drawn in one go, along one line.
struct Piece {
    text: String,
    start: Point,
    end: Point,
    size: f64,
}

#[derive(Default)]
struct Pieces {
    all: Vec<Piece>,
    has_picture: bool,
}

impl<'a> Device<'a> for Pieces {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let place = props.transform * glyph.transform();
            let [start, end, top] =
                [(0.0, 0.0), (width.map_or(EM / 2.0, f64::from), 0.0), (0.0, EM)].map(|at| place * Point::from(at));
            let text = match glyph.as_unicode() {
                Some(BfString::Char(one)) => one.to_string(),
                Some(BfString::String(several)) => several,
                None => char::REPLACEMENT_CHARACTER.into(),
            };
            let (size, up) = (start.distance(top), (top - start).normalize());
            let along = Vec2::new(-up.y, up.x);
            match self
                .all
                .last_mut()
                .map(|last| ((start - last.end).dot(along) / size, (start - last.end).dot(up).abs() / size, last))
            {
                Some((gap @ -0.3..COLUMN_GAP, ..SAME_LINE, last)) => {
                    last.text.extend((gap > WORD_GAP).then_some(' '));
                    last.text += &text;
                    last.end = end;
                }
                _ => self.all.push(Piece { text, start, end, size }),
            }
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_picture = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

/// A tab stands between columns. With it comes whether the page has a picture.
pub(super) fn text_of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> (String, bool) {
    let ((width, height), mut pieces) = (page.render_dimensions(), Pieces::default());
    let (upright, area) = (page.initial_transform(true).to_kurbo(), Rect::new(0.0, 0.0, width.into(), height.into()));
    interpret_page(
        page,
        &mut Context::new(upright, area, cache, page.xref(), InterpreterSettings::default()),
        &mut pieces,
    );
    let Pieces { mut all, has_picture } = pieces;
    all.retain(|piece| !piece.text.trim().is_empty());
    all.sort_by(|one, other| one.start.y.total_cmp(&other.start.y));
    let lines = all.chunk_by_mut(|one, next| next.start.y - one.start.y < SAME_LINE * one.size.min(next.size));
    (lines.map(line).collect::<Vec<_>>().join("\n"), has_picture)
}

fn line(pieces: &mut [Piece]) -> String {
    pieces.sort_by(|one, other| one.start.x.total_cmp(&other.start.x));
    let (mut line, mut before) = (String::new(), None::<&Piece>);
    for piece in &*pieces {
        match before.map(|before| ((piece.start.x - before.end.x) / piece.size, before)) {
            // Bold is often the same text once more.
            Some((_, before)) if before.text == piece.text && before.start.distance(piece.start) < piece.size / 5.0 => {
                continue;
            }
            Some((COLUMN_GAP.., _)) => line.push('\t'),
            Some((gap, before))
                if gap.abs() > WORD_GAP || before.text.ends_with(' ') || piece.text.starts_with(' ') =>
            {
                line.push(' ')
            }
            _ => {}
        }
        line += &piece.text.split_whitespace().collect::<Vec<_>>().join(" ");
        before = Some(piece);
    }
    // A ligature would keep a search from finding its word.
    let joined = ["ff", "fi", "fl", "ffi", "ffl"].into_iter().zip('\u{fb00}'..);
    joined
        .fold(line, |line, (letters, ligature)| line.replace(ligature, letters))
        .replace(|one: char| one.is_control() && one != '\t', "")
}
