//! Small PDFs for a site to serve.

use super::Answer;

/// Each page is given as its drawing commands.
pub fn pdf(pages: &[String]) -> String {
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", 4 + 2 * at)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 595 842]>>", pages.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
    ];
    for page in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut file, count) = ("%PDF-1.4\n".to_owned(), objects.len() + 1);
    let mut index = format!("xref\n0 {count}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{index}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
}

/// The commands that draw a text, from the page's lower left corner.
pub fn text_at(x: usize, y: usize, text: &str) -> String {
    format!("BT /F 11 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// Its figures are drawn before their labels, as a report's often are.
pub fn invoice(total: &str) -> Answer {
    let page = [(400, 680, total), (400, 700, "2"), (50, 700, "Pumps"), (50, 680, "Total due"), (50, 760, "Invoice")];
    Answer::text(&pdf(&[page.map(|(x, y, text)| text_at(x, y, text)).concat()]))
        .header("content-type", "application/pdf")
}
