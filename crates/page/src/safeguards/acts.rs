//! What is about to be sent to a page: what it would do there, whether it would reach a secret, and its name in words.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, LazyLock},
    time::Instant,
};

use parking_lot::Mutex;
use webhelm_engine::{Button, Chord, TabId, monitor::Dialog};

use crate::{
    Result,
    client::PageClient,
    element::Element,
    policy::{self, DOWNLOAD, Denied, Expanded, PasswordRule, SUBMIT, Signs, UPLOAD},
    protocol::{Label, Purpose, Trigger, request},
    tabs::TabTracker,
    text,
};

fn chords(written: &[&str]) -> Vec<Chord> {
    written.iter().filter_map(|chord| chord.parse().ok()).collect()
}

static PASTING: LazyLock<Vec<Chord>> = LazyLock::new(|| chords(&["Control+v", "Meta+v", "Shift+Insert"]));
static COPYING: LazyLock<Vec<Chord>> =
    LazyLock::new(|| chords(&["Control+c", "Meta+c", "Control+x", "Meta+x", "Control+Insert", "Shift+Delete"]));

/// What is about to be sent to a page.
#[derive(Clone, Copy)]
pub(crate) enum Act<'a> {
    Click(&'a Element, Button),
    Drag(&'a Element, Option<&'a Element>),
    /// Text or a value, for a field or for whatever takes the keys.
    Enter(Option<&'a Element>, &'a Expanded),
    /// The options of a select that have these labels.
    Choose(&'a Element, &'a str),
    Key(Option<&'a Element>, &'a Chord),
    /// With `click`, the element is the button that asks for them.
    Upload {
        files: &'a [PathBuf],
        element: Option<&'a Element>,
        click: bool,
    },
    Answer {
        dialog: &'a Dialog,
        accept: bool,
        with_text: bool,
    },
    Script,
    /// One that the page declares. What it says of itself proves nothing.
    PageTool {
        name: &'a str,
        takes_password: bool,
    },
}

/// What a page has had from the agent. The two never meet in one page, as a script could read a secret back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gift {
    Secret,
    Script,
}

impl Purpose {
    fn add_to(self, signs: &mut Signs) {
        signs.kinds.extend(self.submits.then_some(SUBMIT).into_iter().chain(self.downloads.then_some(DOWNLOAD)));
        signs.labels.extend(self.labels);
        (signs.dialog, signs.editing) = (self.dialog, self.editing);
        (signs.language, signs.page_text) = (self.language, self.page_text);
        signs.command |= self.command;
    }
}

pub(crate) struct Examiner {
    client: Arc<PageClient>,
    tabs: Arc<TabTracker>,
    /// With the time at which that page came into its tab.
    gifts: Mutex<HashMap<TabId, (Option<Instant>, Gift)>>,
}

impl Examiner {
    pub fn new(client: &Arc<PageClient>, tabs: &Arc<TabTracker>) -> Self {
        Self { client: client.clone(), tabs: tabs.clone(), gifts: Mutex::default() }
    }

    /// Refuses what would reach a password or a secret, and gathers the signs of what the act would do.
    pub async fn examine(&self, act: Act<'_>, signs: &mut Signs) -> Result<()> {
        match act {
            Act::Click(element, _) | Act::Drag(element, _) if element.is_frame() => Err(Denied::WholeFrame)?,
            Act::Click(element, button) => {
                let purpose = self.purpose(Some(element), Some(Trigger::Pointer), None).await?;
                // On Linux, the middle button pastes what was last selected.
                if button == Button::Middle && purpose.editing && self.client.passwords.conceals() {
                    Err(Denied::Paste)?;
                }
                // The right button opens a menu.
                if button != Button::Right {
                    purpose.add_to(signs);
                }
            }
            // A drag that goes nowhere is a click.
            Act::Drag(element, goal) => {
                if let Some(goal) = goal {
                    self.require_no_password(goal, false)?;
                    self.purpose(Some(goal), Some(Trigger::Space), None).await?.add_to(signs);
                }
                let purpose = self.purpose(Some(element), Some(Trigger::Pointer), None).await?;
                if purpose.secret && self.client.passwords.conceals() {
                    Err(Denied::Copy(element.to_string()))?;
                }
                purpose.add_to(signs);
            }
            Act::Enter(element, text) => {
                element.map(|element| self.require_no_password(element, text.whole)).transpose()?;
                if text.stand_in.is_some() {
                    self.give(Gift::Secret).ok_or(Denied::SecretAfterScript)?;
                }
            }
            Act::Choose(element, labels) => {
                self.purpose(Some(element), None, None).await?.add_to(signs);
                signs.labels.push(Label::shown("option", labels));
            }
            Act::Key(element, chord) => self.examine_key(element, chord, signs).await?,
            Act::Upload { element, click, .. } => {
                if let Some(button) = element.filter(|_| click) {
                    Box::pin(self.examine(Act::Click(button, Button::Left), signs)).await?;
                }
                signs.kinds.push(UPLOAD);
            }
            Act::Answer { dialog, with_text: true, .. }
                if self.client.policy.guards_passwords() && dialog.message.to_lowercase().contains("password") =>
            {
                Err(Denied::Password { target: "That prompt".into(), remedy: "Ask the user to answer it." })?
            }
            Act::Answer { dialog, accept: true, .. } if dialog.kind != "alert" => {
                signs.kinds.push(SUBMIT);
                signs.labels.push(Label::shown("dialog", &text::cut(&dialog.message, 400)));
            }
            Act::Answer { .. } => {}
            Act::PageTool { takes_password: true, .. } if self.client.policy.guards_passwords() => {
                Err(Denied::Password {
                    target: "One of that tool's arguments".into(),
                    remedy: "Use the page's own form.",
                })?
            }
            Act::PageTool { .. } => signs.anything = true,
            Act::Script => {
                self.give(Gift::Script).ok_or(Denied::ScriptAfterSecret)?;
                signs.anything = true;
            }
        }
        Ok(())
    }

    async fn examine_key(&self, element: Option<&Element>, chord: &Chord, signs: &mut Signs) -> Result<()> {
        let is_one_of = |chords: &[Chord]| chords.iter().any(|part| policy::includes(chord, part));
        let key = &*chord.key.key;
        if let Some(element) = element.filter(|_| !matches!(key, "Tab" | "Escape" | "Enter")) {
            self.require_no_password(element, false)?;
        }
        if self.client.policy.guards_passwords() && is_one_of(&PASTING) {
            Err(Denied::Paste)?;
        }
        let access = chord.modifiers.iter().any(|key| key.key == "Alt").then(|| key.to_lowercase());
        let by = match key {
            "Enter" if chord.modifiers.iter().any(|key| key.key == "Shift") => Some(Trigger::ShiftEnter),
            "Enter" => Some(Trigger::Enter),
            " " => Some(Trigger::Space),
            "Tab" | "Escape" => None,
            _ => Some(Trigger::Key),
        };
        let purpose = self.purpose(element, by, access).await?;
        if let Some(element) =
            element.filter(|_| purpose.secret && self.client.passwords.conceals() && is_one_of(&COPYING))
        {
            Err(Denied::Copy(element.to_string()))?;
        }
        purpose.add_to(signs);
        signs.chord = Some(chord.clone());
        Ok(())
    }

    async fn purpose(&self, element: Option<&Element>, by: Option<Trigger>, access: Option<String>) -> Result<Purpose> {
        let request = request::Purpose { by, access };
        match element {
            Some(element) => self.client.ask_about(element, request).await,
            None => Ok(self.client.ask(&self.tabs.top(), "the page", request).await?.1),
        }
    }

    /// `secret` says that all that the field is to get is one of the user's secrets.
    fn require_no_password(&self, element: &Element, secret: bool) -> Result<(), Denied> {
        let remedy = match self.client.policy.password_rule() {
            PasswordRule::Allow => return Ok(()),
            PasswordRule::Secrets if secret => return Ok(()),
            PasswordRule::Secrets if !self.client.policy.secrets().is_empty() => {
                "It takes only a secret's {{NAME}}, alone. Press Enter in another call."
            }
            _ => "Ask the user to sign in, or to fill it in the browser's window.",
        };
        if element.is_password() { Err(Denied::Password { target: element.to_string(), remedy }) } else { Ok(()) }
    }

    /// Notes what the current page is given. `None` if it has had the other thing.
    fn give(&self, gift: Gift) -> Option<()> {
        let mut gifts = self.gifts.lock();
        self.client.engine.monitor().read(|state| {
            gifts.retain(|tab, (came, _)| state.tab(tab).is_some_and(|tab| tab.committed == *came));
            let came = state.tab(&self.tabs.current()).and_then(|tab| tab.committed);
            (gifts.entry(self.tabs.current()).or_insert((came, gift)).1 == gift).then_some(())
        })
    }

    pub fn has_script(&self) -> bool {
        let came = self.tabs.read(|tab| tab.committed).flatten();
        self.gifts.lock().get(&self.tabs.current()) == Some(&(came, Gift::Script))
    }

    /// What the person types closes the current page to scripts, as a secret does.
    pub fn note_private_entry(&self) {
        self.gifts.lock().insert(self.tabs.current(), (self.tabs.read(|tab| tab.committed).flatten(), Gift::Secret));
    }

    pub fn in_words(&self, act: Act) -> String {
        let on = |element: Option<&Element>| element.map_or_else(|| "the page".to_owned(), Element::to_string);
        match act {
            Act::Click(element, Button::Left) => format!("click {element}"),
            Act::Click(element, button) => format!("{}-click {element}", format!("{button:?}").to_lowercase()),
            Act::Drag(element, Some(goal)) => format!("drag {element} to {goal}"),
            Act::Drag(element, None) => format!("drag {element}"),
            Act::Enter(element, Expanded { stand_in: Some(name), whole: true, .. }) => {
                format!("enter {name} into {}", on(element))
            }
            Act::Enter(element, _) => format!("enter a value into {}", on(element)),
            Act::Choose(element, labels) => format!("choose {} in {element}", text::excerpt(labels)),
            Act::Key(element, Chord { modifiers, key }) => {
                let types = key.text.is_some_and(|text| !text.is_whitespace())
                    && modifiers.iter().all(|key| key.key == "Shift");
                let names = modifiers.iter().chain([key]).map(|key| if key.key == " " { "Space" } else { &key.key });
                let name = if types { "a key".to_owned() } else { text::inline(&names.collect::<Vec<_>>().join("+")) };
                format!("press {name} on {}", on(element))
            }
            Act::Upload { files, element, .. } => {
                let files: Vec<_> = files.iter().map(|file| text::quote(&file.to_string_lossy())).collect();
                format!("upload {} through {}", files.join(", "), on(element))
            }
            Act::Answer { dialog, accept, .. } => {
                let dialog = Dialog { default_text: String::new(), ..dialog.clone() };
                format!("{} {}", if accept { "accept" } else { "dismiss" }, self.tabs.describe_dialog(&dialog))
            }
            Act::Script => "run a script".to_owned(),
            Act::PageTool { name, .. } => format!("call the page's tool {}", text::excerpt(name)),
        }
    }
}
