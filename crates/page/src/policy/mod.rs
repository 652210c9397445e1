//! What the agent may do. Acting takes a [`Permit`], and only this module can make one.

mod addresses;
mod audit;
mod confirm;
mod consent;
mod denied;
mod dotenv;
mod files;
mod identity;
mod language;
mod masks;
mod origins;
mod passwords;
mod rules;
mod secrets;

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::json;
use webhelm_engine::FrameId;

use self::{audit::Audit, confirm::Level, files::Files, passwords::Entered};
pub(crate) use self::{
    audit::bare,
    confirm::{SUBMIT, Signs, includes},
    files::Destination,
    masks::Masking,
    passwords::Passwords,
    rules::PasswordRule,
    secrets::Expanded,
};
pub use self::{
    confirm::{DOWNLOAD, UPLOAD},
    consent::{Consent, Purpose},
    denied::{Denied, Sensitive},
    files::{Unwritten, numbered_names},
    identity::Identity,
    origins::Origin,
    passwords::MASK,
    rules::{Feature, Rules, Site},
    secrets::Secrets,
};
use crate::text;

/// The audit log's kind for an action whose words the policy cannot read.
const UNREAD: &str = "unread";

/// Proof that the policy allows something, holding the very value that was judged.
pub(crate) struct Permit<T>(T);

impl<T> Permit<T> {
    pub fn get(&self) -> &T {
        &self.0
    }
}

/// An action that is about to be done.
pub(crate) struct Deed<'a> {
    /// In words that can follow "to". They name the element by its ref, and have nothing that the agent typed.
    pub action: String,
    pub signs: Signs,
    /// The address of its tab.
    pub url: &'a str,
    /// The call could be made again up to here without harm, as asking a person requires.
    pub repeatable: bool,
}

/// What an action has to do with downloads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Downloading {
    Forbidden,
    Allowed,
    /// It was confirmed as one, so its file may come late.
    Awaited,
}

/// Each session has a clone, whose file root follows the client that calls it.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) files: Files,
    rules: Arc<Rules>,
    secrets: Arc<Secrets>,
    audit: Option<Arc<Audit>>,
    entered: Arc<Entered>,
    /// The port on loopback at which a person approves actions.
    console: Option<u16>,
}

impl Policy {
    /// Fails if the user has named a file root that is not a folder.
    pub fn new(file_root: Option<&Path>, rules: Rules, secrets: Secrets) -> io::Result<Self> {
        Ok(Self {
            files: Files::new(file_root, rules.downloads.as_deref())?,
            rules: rules.into(),
            secrets: secrets.into(),
            audit: None,
            entered: Arc::default(),
            console: None,
        })
    }

    /// Allows files anywhere.
    pub fn unconfine(&mut self) {
        self.files.confines = false;
    }

    /// Closes this server's console to the agent, even in a browser that has it open.
    pub fn close_console(&mut self, port: u16) {
        self.console = Some(port);
    }

    /// Whether flags of the agent's choosing could undo something that this promises.
    pub fn depends_on_browser_flags(&self) -> bool {
        self.files.confines || self.hides_tabs() || self.judges_elements()
    }

    /// Closes a file or folder to the agent, wherever it is.
    pub fn keep_private(&mut self, path: &Path) {
        self.files.keep_private(path);
    }

    /// From now on, nothing is done that cannot be written to this log.
    pub fn audit_to(&mut self, path: &Path) -> io::Result<()> {
        self.audit = Some(Audit::open(path)?.into());
        self.keep_private(path);
        Ok(())
    }

    pub fn audit_log(&self) -> Option<&Path> {
        self.audit.as_ref().map(|audit| &*audit.path)
    }

    /// Takes the client's first MCP root, or its lack of one, for the file root, unless the user has named that.
    pub fn follow_client(&self, root: Option<&Path>) {
        self.files.follow_client(root);
    }

    pub fn file_root(&self) -> PathBuf {
        self.files.root()
    }

    pub fn downloads(&self) -> PathBuf {
        self.files.downloads()
    }

    pub fn origins(&self) -> &[Origin] {
        &self.rules.allowed
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn site(&self) -> &Site {
        &self.rules.site
    }

    /// The name of the id that changing calls must give.
    pub fn pin(&self) -> Option<&str> {
        self.rules.pin.as_deref()
    }

    /// Whether an address has the id that a call gives, or none that is pinned. Only such a one may be opened before a
    /// browser is there to judge the call.
    pub fn is_expected(&self, url: &str, expected_id: Option<&str>) -> bool {
        let identity = self.identity(url);
        self.pin().and_then(|name| identity.get(name)).is_none_or(|id| expected_id == Some(id))
    }

    /// An address outside the policy has no id.
    pub fn identity(&self, url: &str) -> Identity {
        Identity::read(&self.rules.identity, if self.authorize_tab(url).is_ok() { url } else { "" })
    }

    pub fn require(&self, feature: Feature) -> Result<(), Denied> {
        if self.rules.removed.contains(&feature) { Err(Denied::Removed(feature)) } else { Ok(()) }
    }

    /// The kinds of action that need confirmation.
    pub fn confirmed_kinds(&self) -> Vec<&str> {
        self.rules.confirm.iter().filter(|rule| rule.level != Level::None).map(|rule| &*rule.kind).collect()
    }

    /// Whether any of those needs a person.
    pub fn needs_approvals(&self) -> bool {
        self.rules.confirm.iter().any(|rule| rule.level == Level::Approve)
    }

    /// The real path of a file that the agent may read.
    pub fn readable(&self, path: &Path) -> Result<PathBuf, Denied> {
        self.files.readable_file(path, None).map(|(real, _)| real)
    }

    /// The real path at which the agent may have a file, whether or not one is there.
    pub fn place(&self, path: &Path) -> Result<PathBuf, Denied> {
        self.files.openable(path, None)
    }

    /// Lets a file be replaced as it now is. The caller knows it for one that webhelm wrote.
    pub fn adopt(&self, real: &Path) {
        self.files.adopt(real);
    }

    /// Writes a whole file, and returns its path.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<String, String> {
        self.authorize_file(path).map_err(|denied| denied.to_string())?.write(bytes).map_err(|fault| fault.to_string())
    }

    pub fn guards_passwords(&self) -> bool {
        self.rules.passwords != PasswordRule::Allow
    }

    pub(crate) fn password_rule(&self) -> PasswordRule {
        self.rules.passwords
    }

    /// Whether there are values in pages that the agent must not get at.
    pub(crate) fn conceals(&self) -> bool {
        self.guards_passwords() || !self.secrets.is_empty()
    }

    /// Whether it matters what an action's element is.
    pub(crate) fn judges_elements(&self) -> bool {
        self.conceals() || !self.confirmed_kinds().is_empty()
    }

    /// Allows pointing and scrolling, which change no data.
    pub(crate) fn authorize_moving(&self, frame: &FrameId, url: &str) -> Result<Permit<FrameId>, Denied> {
        self.authorize_tab(url).map(|()| Permit(frame.clone()))
    }

    /// Allows input to a frame.
    pub(crate) fn authorize_input(
        &self,
        frame: &FrameId,
        deed: Deed,
        consent: &Consent,
    ) -> Result<(Permit<FrameId>, Downloading), Denied> {
        self.authorize_tab(deed.url)?;
        Ok((Permit(frame.clone()), self.confirm(deed, consent)?))
    }

    /// Requires the confirmations that a deed needs, and puts it on record.
    pub(crate) fn confirm(&self, mut deed: Deed, consent: &Consent) -> Result<Downloading, Denied> {
        deed.signs.kinds.extend(consent.purpose.map(|purpose| purpose.kind));
        deed.signs.forget(&self.rules.harmless);
        let in_force = || self.rules.confirm.iter().filter(|rule| rule.level != Level::None);
        let needed: Vec<_> = in_force().filter(|rule| rule.applies(&deed.signs)).collect();
        let mut kinds: Vec<_> = needed.iter().map(|rule| &*rule.kind).collect();
        // Such a control could be of any kind that is known by its words.
        let unread = language::Reader::new(&deed.signs, &self.rules).why_unread();
        let worded = || in_force().filter(|rule| !rule.phrases.is_empty()).map(|rule| rule.level).max();
        let level = needed.iter().map(|rule| rule.level).max();
        let by_words = needed.iter().any(|rule| !confirm::BUILT_IN.contains(&&*rule.kind));
        let unread = unread.filter(|_| !by_words && worded() > level);
        let level = if unread.is_some() { worded() } else { level };
        kinds.extend(unread.map(|_| UNREAD));
        let listed: Vec<_> = kinds.iter().map(|kind| unread.filter(|_| *kind == UNREAD).unwrap_or(kind)).collect();
        let (action, listed) = (deed.action, listed.join(" and "));
        let identity = self.identity(deed.url);

        let how = match level {
            Some(Level::Approve) => {
                let ids = if identity.is_empty() { String::new() } else { format!(" ({identity})") };
                let question = format!(
                    "The agent wants to {action} at {}{ids}, in session {}. The policy counts that as {listed}.",
                    bare(deed.url),
                    text::quote(&consent.session)
                );
                let question = self.secrets.mask(&question).into_owned();
                if !consent.run_approved && !consent.approved.contains(&question) {
                    *consent.question.lock() = deed.repeatable.then_some(question);
                    let advice =
                        if deed.repeatable { "" } else { " They can be asked only if that has a call to itself." };
                    return Err(Denied::Unapproved { action, kinds: listed, advice });
                }
                Some("approved")
            }
            Some(_) => {
                let argument = |kind: &&str| match consent.purpose.filter(|purpose| purpose.covers(kind)) {
                    Some(purpose) => (purpose.argument, purpose.acknowledged),
                    None => ("confirm_action", consent.acknowledged),
                };
                let arguments: std::collections::BTreeMap<_, _> = kinds.iter().map(argument).collect();
                if arguments.values().any(|given| !given) {
                    let arguments: Vec<_> = arguments.keys().map(|argument| format!("{argument}: true")).collect();
                    return Err(Denied::Unacknowledged { action, kinds: listed, arguments: arguments.join(" and ") });
                }
                Some("acknowledged")
            }
            None => None,
        };
        let ids = (!identity.is_empty()).then(|| identity.to_json());
        let details = json!({
            "action": action, "url": bare(deed.url), "identity": ids, "kinds": how.map(|_| &kinds), "confirmation": how,
        });
        self.audit("allowed", consent, details)?;
        let download = in_force().find(|rule| rule.kind == DOWNLOAD);
        let allowed = download.is_none_or(|rule| rule.level == Level::Acknowledge && consent.acknowledged);
        Ok(match (kinds.contains(&DOWNLOAD), allowed) {
            (true, _) => Downloading::Awaited,
            (false, true) => Downloading::Allowed,
            (false, false) => Downloading::Forbidden,
        })
    }

    pub(crate) fn authorize_upload(&self, paths: &[PathBuf]) -> Result<Permit<Vec<PathBuf>>, Denied> {
        let files = paths.iter().map(|path| self.files.readable_file(path, None)).collect::<Result<Vec<_>, _>>()?;
        let bytes: u64 = files.iter().map(|(_, bytes)| bytes).sum();
        if let Some([each_file, in_all]) = self.rules.upload_limits {
            let sizes = files.iter().map(|(path, bytes)| (path.display().to_string(), *bytes, each_file));
            let mut sizes = sizes.chain([("that upload".to_owned(), bytes, in_all)]);
            if let Some((what, bytes, (limit, setting))) = sizes.find(|(_, bytes, (limit, _))| bytes > limit) {
                let [bytes, limit] = [bytes, limit].map(|count| text::thousands(count as usize));
                return Err(Denied::OverLimit { what, bytes, limit, setting });
            }
        }
        match self.rules.max_upload_mb.filter(|limit| bytes > limit << 20) {
            Some(limit) => Err(Denied::TooLarge {
                bytes: text::thousands(bytes as usize),
                limit_mb: text::thousands(limit as usize),
            }),
            None => Ok(Permit(files.into_iter().map(|(path, _)| path).collect())),
        }
    }

    pub(crate) fn authorize_save(&self, path: Option<&Path>) -> Result<Option<Destination>, Denied> {
        path.map(|path| self.authorize_file(path)).transpose()
    }

    pub(crate) fn authorize_file(&self, path: &Path) -> Result<Destination, Denied> {
        self.files.destination(path)
    }

    /// The real path and the size of a storage state to load.
    pub(crate) fn authorize_load(&self, path: &Path) -> Result<(PathBuf, u64), Denied> {
        self.files.readable_file(path, Some(Sensitive::SignIn))
    }

    /// An answer of the agent's own can be a script, and one that nothing here could judge.
    pub(crate) fn authorize_answering(&self) -> Result<(), Denied> {
        self.require(Feature::Evaluate)?;
        if self.judges_elements() || self.pin().is_some() { Err(Denied::Answering) } else { Ok(()) }
    }
}
