//! Writes a flow as a Playwright test or a Selenium script. Both find their elements by the same XPath.

use clap::ValueEnum;
use serde_json::{Value, json};
use webhelm_page::{Operation, SavedTarget, Target};

use super::{
    file::{Flow, Step},
    sheet::Sheet,
    signs,
    template::{self, Piece},
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    Playwright,
    Selenium,
}

const RECORD: &str = "self::tr or self::li or self::article or @role='row' or @role='listitem'";

/// Both languages read JSON's strings, so no text of a page or a person can become code.
fn string(text: &str) -> String {
    Value::from(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

struct Writer<'a> {
    flow: &'a Flow,
    language: Language,
}

impl Writer<'_> {
    /// An expression for a template. `spell` names the helper that each input goes through, if any.
    fn joined(&self, template: &str, own: impl Fn(&str) -> String, spell: &str) -> String {
        let is_input = |name: &str| {
            self.flow.inputs.iter().any(|(own, _)| own == name) || self.flow.columns().iter().any(|own| own == name)
        };
        let pieces =
            template::pieces(template, |name| is_input(name) || (!name.is_empty() && template::is_secret(name)));
        let parts = pieces.into_iter().map(|piece| {
            let value = match piece {
                Piece::Text(text) => return string(&own(text)),
                Piece::Name(name) if is_input(name) => format!("row[{}]", string(name)),
                Piece::Name(name) => format!("secret({})", string(name)),
            };
            if spell.is_empty() { value } else { format!("{spell}({value})") }
        });
        Some(parts.collect::<Vec<_>>().join(" + ")).filter(|whole| !whole.is_empty()).unwrap_or_else(|| string(""))
    }

    fn text(&self, template: &str) -> String {
        self.joined(template, |text| text.replace("\\{{", "{{"), "")
    }

    fn sign(&self, sign: &str) -> String {
        self.joined(sign.trim(), signs::source, "exactly")
    }

    /// A call of `xpath`, which puts each further argument for `$1`, `$2` and so on, as a string of XPath's.
    fn target(&self, target: Option<&Target>) -> Result<String, String> {
        let saved = target.and_then(Target::saved).ok_or("it has no recorded target")?;
        let SavedTarget { kind, name, row, under, after, header, attribute, hint, .. } = saved;
        let mut words = Vec::new();
        let mut word = |text: &str| (words.push(self.text(text)), format!("${}", words.len())).1;
        let scope = match (row, under) {
            (Some(row), _) => format!("//*[text()[normalize-space()={}]]/ancestor-or-self::*[{RECORD}][1]", word(row)),
            (_, Some(under)) => format!("//*[text()[normalize-space()={}]]/..", word(under)),
            _ => String::new(),
        };
        let is_fixed = row.is_none() && name.as_ref().is_none_or(|name| template::names(name).next().is_none());
        let known = attribute.as_ref().or(hint.as_ref().filter(|_| is_fixed)).and_then(|known| known.split_once('='));
        let test = match (known.filter(|(key, _)| *key != "in"), name, after, header) {
            (Some(("testid", value)), ..) => format!("@*[starts-with(name(), 'data-')]={}", word(value)),
            (Some((key @ ("name" | "id" | "href" | "value"), value)), ..) => format!("@{key}={}", word(value)),
            (_, Some(name), ..) => {
                let name = word(name);
                let called = format!("@aria-label={name} or @title={name} or @alt={name} or @placeholder={name}");
                let bare = |node: &str| format!("normalize-space(translate({node}, ':*', ''))={name}");
                match &**kind {
                    "link" => format!("self::a and (normalize-space()={name} or {called})"),
                    "button" => format!(
                        "(self::button or self::input or @role='button') and (normalize-space()={name} or @value={name} or {called})"
                    ),
                    "text" | "clickable" | "tab" | "menuitem" | "option" | "treeitem" | "img" => {
                        format!("(normalize-space()={name} and not(*[normalize-space()={name}])) or {called}")
                    }
                    _ => format!(
                        "(self::input or self::select or self::textarea) and ({called} or @id=//label[{}]/@for or \
                         ancestor::label[text()[{0}]] or ancestor::td[1]/preceding-sibling::*[1][{0}])",
                        bare(".")
                    ),
                }
            }
            (_, _, Some(after), _) => {
                format!("preceding-sibling::node()[normalize-space()][1][normalize-space()={}]", word(after))
            }
            (.., Some(header)) => format!(
                "self::td and count(preceding-sibling::*)=count(ancestor::table[1]//th[normalize-space()={}]/preceding-sibling::*)",
                word(header)
            ),
            _ => "not(ancestor::*[.=''])".to_owned(),
        };
        let path = if test.starts_with("not(") { scope } else { format!("{scope}//*[{test}]") };
        Ok(format!("xpath({})", [string(&path)].into_iter().chain(words).collect::<Vec<_>>().join(", ")))
    }

    /// The calls of the script's helpers for one step.
    fn calls(&self, step: &Step) -> Result<Vec<String>, String> {
        let truth = |flag: bool| match (self.language, flag) {
            (Language::Selenium, true) => "True".to_owned(),
            (Language::Selenium, false) => "False".to_owned(),
            _ => flag.to_string(),
        };
        let column = string(step.notes.column.as_deref().unwrap_or("value"));
        let mut calls = match &step.operation {
            Operation::Navigate(navigate) => {
                let url = navigate.url.as_deref().ok_or("it goes through the history")?;
                let is_whole = url.starts_with("{{") && url.ends_with("}}");
                vec![format!("open({})", self.joined(url, str::to_owned, if is_whole { "" } else { "encoded" }))]
            }
            Operation::Click(click)
                if click.count.unwrap_or(1) == 1
                    && click.modifiers.is_empty()
                    && click.select.is_none()
                    && click.button == Default::default() =>
            {
                vec![format!("click({})", self.target(click.target.as_ref())?)]
            }
            Operation::Hover(hover) => vec![format!("hover({})", self.target(Some(&hover.target))?)],
            Operation::Fill(fill) => {
                let mut calls = Vec::new();
                for field in &fill.fields {
                    calls.push(format!("fill({}, {})", self.target(Some(&field.target))?, self.text(&field.value)));
                }
                match (&fill.submit_with, fill.fields.last().filter(|_| fill.submit)) {
                    (Some(button), _) => calls.push(format!("click({})", self.target(Some(button))?)),
                    (_, Some(last)) => calls.push(format!("submit({})", self.target(Some(&last.target))?)),
                    _ => {}
                }
                calls
            }
            Operation::Type(typing) => {
                vec![format!("type({}, {})", self.target(typing.target.as_ref())?, self.text(&typing.text))]
            }
            Operation::Press(press) if ["Enter", "Tab", "Escape"].contains(&&*press.key) && press.count.is_none() => {
                vec![format!("press({})", string(&press.key))]
            }
            Operation::Upload(upload) => {
                let paths: Vec<_> = upload.paths.iter().map(|path| self.text(&path.to_string_lossy())).collect();
                vec![format!("upload({}, [{}])", self.target(upload.target.as_ref())?, paths.join(", "))]
            }
            Operation::Dialog(dialog) => {
                let asks = step.notes.asks.as_deref().map_or_else(|| string(".*"), |asks| self.sign(asks));
                vec![format!(
                    "answer({asks}, {}, {})",
                    truth(dialog.accept),
                    self.text(dialog.text.as_deref().unwrap_or_default())
                )]
            }
            Operation::Wait(wait) if wait.text.is_some() && !wait.gone => {
                vec![format!("shows(\".*\" + {} + \".*\")", self.sign(wait.text.as_deref().unwrap_or_default()))]
            }
            Operation::Read(read) => match &step.notes.like {
                Some(like) => vec![format!("keep_line(row, {column}, {})", self.sign(like))],
                None => vec![format!("keep(row, {column}, {})", self.target(read.target.as_ref())?)],
            },
            _ => return Err("the scripts have no such step".into()),
        };
        calls.extend(step.notes.shows.iter().map(|shows| format!("shows({})", self.sign(shows))));
        Ok(calls)
    }

    fn body(&self, steps: &[Step], what: &str) -> Result<String, String> {
        let mut lines = Vec::new();
        for (number, step) in (1..).zip(steps) {
            let calls =
                self.calls(step).map_err(|fault| format!("The flow's {what} {number} cannot be exported: {fault}."))?;
            lines.extend(calls.into_iter().map(|call| match self.language {
                Language::Playwright => format!("  await browser.{call};"),
                Language::Selenium => format!("    browser.{call}"),
            }));
        }
        Ok(if lines.is_empty() && self.language == Language::Selenium { "    pass".into() } else { lines.join("\n") })
    }
}

/// Without a sheet, the script has one row of empty inputs to fill in.
pub fn script(flow: &Flow, sheet: Option<&Sheet>, language: Language) -> Result<String, String> {
    let writer = Writer { flow, language };
    let rows: Vec<_> = match sheet {
        Some(sheet) => (0..sheet.len()).map(|at| json!(sheet.values(at))).collect(),
        None => vec![flow.inputs.iter().map(|(name, _)| (name.clone(), json!(""))).collect()],
    };
    let (frame, indent) = match language {
        Language::Playwright => (include_str!("export/playwright.txt"), "  "),
        Language::Selenium => (include_str!("export/selenium.txt"), "    "),
    };
    let rows: Vec<_> = rows.iter().map(|row| format!("{indent}{row},")).collect();
    let parts = [
        ("rows", rows.join("\n")),
        ("setup", writer.body(&flow.setup, "setup step")?),
        ("steps", writer.body(&flow.steps, "step")?),
    ];
    Ok(template::fill(frame, &parts.map(|(name, part)| (name.to_owned(), part)).into()))
}
