//! What an operation was seen to bring about, as values that a flow can judge.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    /// What came up that the page marks as an alert, a toast or the like, and the browser's complaints of fields.
    pub messages: Vec<String>,
    /// Other text that came, and may have gone again.
    pub texts: Vec<String>,
    /// The kind and the text of a dialog that is open.
    pub dialog: Option<(String, String)>,
    /// A request left for a page or for data.
    pub fetched: bool,
    /// A request left that may change data.
    pub wrote: bool,
    /// That request was a form's.
    pub sent_form: bool,
    /// Such a request may have gone unseen.
    pub blind: bool,
    /// Its server answered with a status from 400 to 499.
    pub rejected: bool,
    /// A request failed, or its server did.
    pub fault: bool,
    /// The page still waits for something.
    pub busy: bool,
}

impl Effects {
    /// Leaves out what stood among a page's lines before: a site's next page has its notices too.
    pub fn forget(&mut self, before: &[String]) {
        let letters = |text: &str| text.replace(|one: char| !one.is_alphanumeric(), "");
        let before = letters(&before.concat());
        for said in [&mut self.messages, &mut self.texts] {
            said.retain(|text| !before.contains(&letters(text)));
        }
    }

    /// Takes in what a later operation has seen of the same action.
    pub fn add(&mut self, later: Self) {
        self.messages.extend(later.messages);
        self.texts.extend(later.texts);
        (self.dialog, self.busy) = (later.dialog, later.busy);
        self.wrote |= later.wrote;
        self.rejected |= later.rejected;
        self.fault |= later.fault;
    }

    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.messages.iter_mut().chain(&mut self.texts).chain(self.dialog.as_mut().map(|(_, text)| text))
    }
}
