//! Chooses from a combobox, a dropdown or a field of chips as a person does: open it, search if need be, and click the option.

use webhelm_engine::Chord;

use super::{
    entered::{means, shows_option},
    fields,
    insert::{confirm, insert_plain},
    kept::kept,
    options::{self, Search, shown},
};
use crate::{
    Call, Error, Result,
    element::Element,
    parts::Parts,
    pipeline::click_step,
    protocol::{Choice, ShownOptions, request},
    resolve::Need,
    safeguards::Act,
    text,
};

/// How a list came by what it was to have.
pub(super) enum Taken {
    /// These options were clicked, or the field has made these items of the text by itself.
    Items(Vec<String>),
    /// The field takes any text, and now has this.
    Text,
}

/// A field with a list.
pub(super) struct ListField<'a> {
    pub parts: &'a Parts,
    pub call: &'a Call,
    pub opener: Element,
    /// The opener takes keys.
    pub typed: bool,
    /// It is known to take any text.
    pub open: bool,
    /// Enter makes a chip of its text.
    pub chips: bool,
    /// The agent has given a list, so text that stays in the field would be no item of it.
    pub wants_items: bool,
    /// The text that it had.
    pub before: &'a str,
    /// We have opened it, or typed into it.
    pub used: bool,
    /// An option has been clicked, or a chip made.
    pub changed: bool,
}

impl ListField<'_> {
    /// A choice may rename the opener, or redraw it.
    async fn look(&mut self) -> Result<ShownOptions> {
        let now = shown(self.parts, &self.opener).await?;
        self.opener = self.parts.client.issue(&self.opener.node.document, now.opener.clone());
        Ok(now)
    }

    /// Puts text into the list's field, and waits for the options that it brings.
    async fn look_up(&mut self, field: Option<&Element>, text: &str) -> Result<Vec<Choice>> {
        let (Self { parts, call, .. }, field) = (&*self, field.unwrap_or(&self.opener));
        let since = parts.settler.arm(field.node.frame(), call).await?;
        insert_plain(parts, field, text, call).await?;
        parts.settler.settle(since, call).await?;
        Ok(self.look().await?.choices)
    }

    /// The list as it is once it is open. One that takes keys opens as it gets them, unless `by_click`.
    async fn opened(&mut self, by_click: bool) -> Result<ShownOptions> {
        let mut now = self.look().await?;
        if !(self.opener.facts.is("expanded") || (self.used && !now.choices.is_empty())) {
            self.parts.client.ask_about(&self.opener, request::Before {}).await?;
            if by_click {
                click_step(self.parts, &self.opener, self.call).await?;
            }
            now = self.look().await?;
        }
        self.used = true;
        Ok(now)
    }

    /// If it fails, the field is left without the text that was tried in it.
    pub async fn choose(&mut self, wanted: &str) -> Result<Taken> {
        let Self { parts, call, typed, .. } = *self;
        if let Some(chip) =
            self.look().await?.chips.iter().find(|chip| means(&chip.label, wanted) && chip.label.len() == wanted.len())
        {
            return Ok(Taken::Items(vec![chip.label.clone()]));
        }
        let ShownOptions { mut choices, search, commands, .. } = self.opened(!typed).await?;
        if commands {
            return Err(Error::Commands(self.opener.to_string()));
        }
        let search = search.filter(|_| !typed).map(|facts| parts.client.issue(&self.opener.node.document, facts));
        let searches = typed || (search.is_some() && fields::choose(&choices, wanted).is_err());
        if searches {
            choices = self.look_up(search.as_ref(), wanted).await?;
        }
        self.changed |= options::path(wanted).is_some();
        let mut found = options::find(parts, &self.opener, choices, wanted, call).await?;
        if let Err(choices) = &found
            && options::enabled(choices, wanted).len() > 1
        {
            return Err(Error::TwinOptions { target: self.opener.to_string(), wanted: text::excerpt(wanted) });
        }
        if let (Err(choices), true) = (&found, typed) {
            if let Some(taken) = self.taken_as_typed(wanted, choices).await? {
                self.changed = true;
                return Ok(taken);
            }
            found = self.find_again(wanted).await?;
        }
        match found {
            // To click a chosen option would take it out.
            Ok(choice) if choice.chosen => Ok(Taken::Items(vec![choice.label])),
            Ok(choice) => {
                self.changed = true;
                options::click(parts, &self.opener, choice.element, call).await?;
                Ok(Taken::Items(vec![
                    choice.title.filter(|title| title.eq_ignore_ascii_case(wanted)).unwrap_or(choice.label),
                ]))
            }
            Err(seen) => Err(self.give_up(search.as_ref(), searches, seen, wanted).await?),
        }
    }

    /// Text that is none of the options may become a chip, or stand as it is.
    async fn taken_as_typed(&mut self, wanted: &str, choices: &[Choice]) -> Result<Option<Taken>> {
        let Self { parts, call, .. } = *self;
        let mut items = made_into_items(parts, &self.opener, wanted).await?;
        // Enter would choose an option that the list has marked.
        let is_known = !fields::matching(choices, wanted).is_empty();
        let is_free = choices.iter().all(|choice| choice.disabled) || !self.look().await?.marked;
        let maker = choices.iter().find(|choice| !choice.disabled && offers_to_add(&choice.label, wanted));
        if items.is_none() && !is_known && (self.wants_items || self.chips) && (is_free || maker.is_some()) {
            match maker {
                Some(maker) => options::click(parts, &self.opener, maker.element.clone(), call).await?,
                None => confirm(parts, &self.opener, call).await?,
            }
            items = made_into_items(parts, &self.opener, wanted).await?;
        }
        if items.is_none() && !self.wants_items && (self.open || keeps_text(parts, &self.opener, wanted, call).await?) {
            return Ok(Some(Taken::Text));
        }
        Ok(if items.is_some() { items } else { made_into_items(parts, &self.opener, wanted).await? }.map(Taken::Items))
    }

    /// After the field has been left. A path is no text to search for.
    async fn find_again(&mut self, wanted: &str) -> Result<Search> {
        self.look().await?;
        let mut choices = self.look_up(None, wanted).await?;
        if choices.iter().all(|choice| choice.disabled) && options::path(wanted).is_some() {
            self.look_up(None, "").await?;
            choices = self.opened(true).await?.choices;
        }
        options::find(self.parts, &self.opener, choices, wanted, self.call).await
    }

    /// Takes the search back, shuts the list, and makes the error.
    async fn give_up(
        &mut self,
        search: Option<&Element>,
        searched: bool,
        mut seen: Vec<Choice>,
        wanted: &str,
    ) -> Result<Error> {
        // A misspelt name finds nothing, and its start finds its neighbours.
        for start in [3, 1] {
            if searched && seen.iter().all(|choice| choice.disabled) {
                seen = self.look_up(search, &wanted.chars().take(start).collect::<String>()).await?;
            }
        }
        if searched {
            self.look_up(search, if self.typed { self.before } else { "" }).await?;
        }
        let search = self.close().await?;
        let _ = self.parts.client.ask_about(search.as_ref().unwrap_or(&self.opener), request::Blur {}).await;
        let (target, none) = (self.opener.to_string(), seen.iter().all(|choice| choice.disabled));
        Ok(match fields::choose(&seen, wanted) {
            _ if none && self.typed && self.wants_items => Error::NotListed { target, item: text::excerpt(wanted) },
            _ if seen.is_empty() && !searched => Error::NoList(target),
            Err((problem, listed)) => Error::NoOption { target, problem, listed },
            Ok(_) => Error::NotListed { target, item: text::excerpt(wanted) },
        })
    }

    /// Takes out what was chosen before, and is not among `labels`.
    pub async fn keep_only(&mut self, labels: &[String]) -> Result<()> {
        let is_extra = |choice: &Choice| !labels.iter().any(|label| means(&choice.label, label));
        let mut removed = Vec::new();
        loop {
            let mut now = self.look().await?;
            // The list knows the choices that the field only counts.
            if now.counted && !now.chips.iter().any(is_extra) {
                if self.typed {
                    self.look_up(None, "").await?;
                }
                now = self.opened(true).await?;
            }
            let ShownOptions { chips, choices, .. } = now;
            let mut chosen = chips.into_iter().chain(choices.into_iter().filter(|choice| choice.chosen));
            let Some(extra) = chosen.find(|choice| is_extra(choice) && !removed.contains(&choice.label)) else {
                return Ok(());
            };
            removed.push(extra.label);
            options::click(self.parts, &self.opener, extra.element, self.call).await?;
        }
    }

    /// What the field shows, if its list has just these options marked. The field may show only a count or a code.
    pub async fn witness(&mut self, labels: &[String]) -> Result<Option<String>> {
        if self.typed && self.look().await?.counted {
            self.look_up(None, "").await?;
        }
        let choices = self.opened(true).await?.choices;
        let marked: Vec<_> = choices.iter().filter(|choice| choice.selected).collect();
        let is_marked = |label: &String| {
            marked.iter().any(|choice| means(label, &choice.label) || choice.title.as_ref() == Some(label))
        };
        let agrees = labels.iter().all(is_marked) && (!self.wants_items || marked.len() == labels.len());
        self.close().await?;
        Ok(Some(self.parts.client.ask_about(&self.opener, request::Chosen {}).await?.value).filter(|_| agrees))
    }

    /// The labels of its chips, or of the options that it has marked as chosen.
    pub async fn held(&mut self) -> Result<Vec<String>> {
        let now = if self.typed { self.look().await? } else { self.opened(true).await? };
        Ok(now
            .chips
            .into_iter()
            .chain(now.choices.into_iter().filter(|choice| choice.chosen))
            .map(|choice| choice.label)
            .collect())
    }

    /// Shuts the list if it still lies over the page, and returns its search field. Escape would close a dialog around a
    /// list that has closed already.
    pub async fn close(&mut self) -> Result<Option<Element>> {
        let Self { parts, call, .. } = *self;
        let ShownOptions { mut floats, search, .. } = self.look().await?;
        let (escape, frame) = ("Escape".parse::<Chord>()?, self.opener.node.frame().clone());
        // A dialog may hear the same Escape, so a second click comes first.
        if floats && !self.typed && search.is_none() && parts.resolver.aim(&self.opener, Need::Click).await.is_ok() {
            click_step(parts, &self.opener, call).await?;
            floats = self.look().await?.floats;
        }
        // The first Escape may only clear the search.
        for _ in 0..2 {
            if floats {
                let permit = parts.safeguards.authorize(&frame, Act::Key(None, &escape), call).await?;
                let since = parts.settler.arm(&frame, call).await?;
                parts.input.send(&permit, &escape.events(), call).await?;
                parts.settler.settle(since, call).await?;
                floats = self.look().await?.floats;
            }
        }
        Ok(search.map(|facts| parts.client.issue(&self.opener.node.document, facts)))
    }
}

/// As `Create "red"` does.
fn offers_to_add(label: &str, text: &str) -> bool {
    let rest = ["Create ", "Add ", "New "].iter().find_map(|verb| label.strip_prefix(verb));
    rest.is_some_and(|rest| rest.trim_matches(['"', '“', '”', '\'', '.', '…']) == text)
}

/// The items of a text, if the field has taken the text out of itself and shows each of them beside it.
async fn made_into_items(parts: &Parts, field: &Element, text: &str) -> Result<Option<Vec<String>>> {
    let read = parts.client.ask_about(field, request::Chosen {}).await?;
    let pieces =
        text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect();
    let shows = |items: &Vec<String>| !items.is_empty() && items.iter().all(|item| shows_option(&read, item));
    Ok([pieces, vec![text.to_owned()]].into_iter().find(shows).filter(|_| read.typed.is_empty()))
}

/// Whether a combobox lets text stand that is none of its options.
async fn keeps_text(parts: &Parts, field: &Element, text: &str, call: &Call) -> Result<bool> {
    let since = parts.settler.arm(field.node.frame(), call).await?;
    parts.client.ask_about(field, request::Blur {}).await?;
    parts.settler.settle(since, call).await?;
    let read = parts.client.ask_about(field, request::Value { secret_too: false }).await?;
    let field = parts.client.issue(&field.node.document, read.element);
    parts.client.ask_about(&field, request::Focus { select: None }).await.map(|_| kept(text, &read.value))
}
