//! Chooses from a combobox or an autocomplete as a person does: open it, search if need be, and click the option.

use webhelm_engine::Chord;

use super::fields;
use crate::{
    Browser, Call, Error, Result,
    element::Element,
    policy::Expanded,
    protocol::{Choice, ShownOptions, request},
    safeguards::Act,
};

/// The only option that has all of the wanted text in it, as "Oslo, Norway" has "Oslo".
fn only_partial(choices: &[Choice], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    let has_words = |label: String| {
        let apart = |edge: Option<char>| !edge.is_some_and(char::is_alphanumeric);
        label
            .match_indices(&wanted)
            .any(|(at, _)| apart(label[..at].chars().last()) && apart(label[at + wanted.len()..].chars().next()))
    };
    let mut having =
        (0..choices.len()).filter(|&index| !choices[index].disabled && has_words(choices[index].label.to_lowercase()));
    having.next().filter(|_| having.next().is_none())
}

impl Browser {
    async fn shown(&self, opener: &Element) -> Result<ShownOptions> {
        self.page().ask_about(opener, request::Options {}).await
    }

    /// Puts text into the list's field, and waits for the options that it brings.
    async fn search(&self, opener: &Element, field: &Element, text: &str, call: &Call) -> Result<Vec<Choice>> {
        let plain = Expanded { value: text.to_owned(), stand_in: None, whole: false };
        let permit = self.authorize(field.node.frame(), Act::Enter(Some(field), &plain), call).await?;
        let since = self.arm(field.node.frame(), call).await?;
        self.insert(&permit, field, text, call).await?;
        self.settle(since, call).await?;
        Ok(self.shown(opener).await?.choices)
    }

    /// Returns the label of the option that was clicked. `None` if the field takes any text, and now has this.
    /// `open` says that it is known to.
    pub(super) async fn choose_in_list(
        &mut self,
        opener: &Element,
        typed: bool,
        open: bool,
        wanted: &str,
        call: &Call,
    ) -> Result<Option<String>> {
        let document = &opener.node.document;
        let expanded = self.refresh(opener).await?.facts.is("expanded");
        if !expanded {
            self.page().ask_about(opener, request::Before {}).await?;
        }
        if !typed && !expanded {
            self.work_control(opener, call).await?;
        }
        let ShownOptions { mut choices, search } = self.shown(opener).await?;
        let field = if typed { Some(opener.clone()) } else { search.map(|facts| self.issue(document, facts)) };
        if let Some(field) = field.as_ref().filter(|_| typed || fields::choose(&choices, wanted).is_err()) {
            choices = self.search(opener, field, wanted, call).await?;
        }
        if typed && fields::choose(&choices, wanted).is_err() {
            if open || self.keeps_text(opener, wanted, call).await? {
                return Ok(None);
            }
            choices = self.search(opener, opener, wanted, call).await?;
        }
        let (problem, mut listed) =
            match fields::choose(&choices, wanted).or_else(|lack| only_partial(&choices, wanted).ok_or(lack)) {
                Ok(index) => {
                    let Choice { label, element, .. } = choices.swap_remove(index);
                    let option = self.issue(document, element.ok_or(Error::Gone(label.clone()))?);
                    return self.work_control(&option, call).await.map(|()| Some(label));
                }
                Err(lack) => lack,
            };
        // A misspelt name finds nothing, and its start finds its neighbours.
        for start in [3, 1] {
            if let Some(field) = field.as_ref().filter(|_| choices.iter().all(|choice| choice.disabled)) {
                choices = self.search(opener, field, &wanted.chars().take(start).collect::<String>(), call).await?;
                listed = fields::choose(&choices, wanted).err().map_or(listed, |(_, listed)| listed);
            }
        }
        self.close_list(opener, call).await?;
        Err(Error::NoOption { target: opener.to_string(), problem, listed })
    }

    /// Whether a combobox lets text stand that is none of its options.
    async fn keeps_text(&self, field: &Element, text: &str, call: &Call) -> Result<bool> {
        let since = self.arm(field.node.frame(), call).await?;
        self.page().ask_about(field, request::Blur {}).await?;
        self.settle(since, call).await?;
        let kept = fields::kept(text, &self.page().ask_about(field, request::Value { secret_too: false }).await?.value);
        self.page().ask_about(field, request::Focus { select: None }).await.map(|_| kept)
    }

    /// Escape would close a dialog around a list that has closed already.
    async fn close_list(&self, opener: &Element, call: &Call) -> Result<()> {
        let ShownOptions { choices, search } = self.shown(opener).await?;
        let (escape, frame) = ("Escape".parse::<Chord>()?, opener.node.frame());
        if !choices.is_empty() {
            let permit = self.authorize(frame, Act::Key(None, &escape), call).await?;
            self.send(&permit, &escape.events()).await?;
        }
        let searched = search.map(|facts| self.issue(&opener.node.document, facts));
        let _ = self.page().ask_about(searched.as_ref().unwrap_or(opener), request::Blur {}).await;
        Ok(())
    }
}
