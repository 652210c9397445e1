//! Why the policy refuses something. The messages go into the audit log, so none has text that the agent typed.

use std::path::PathBuf;

use super::Feature;
use crate::Advice;

/// Why a file is closed to every tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Sensitive {
    #[error("hidden, or in a hidden folder")]
    Hidden,
    #[error("a private key")]
    Key,
    #[error("part of a browser's profile")]
    Profile,
    #[error("a saved sign-in, which only browser_storage can load")]
    SignIn,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Denied {
    #[error("{0} is not a URL. Give one such as https://example.com/.")]
    NotAUrl(String),
    #[error("{scheme}: addresses cannot be opened. Use {allowed}.")]
    Scheme { scheme: String, allowed: String },
    #[error("{}", webhelm_engine::Error::BrowserPage)]
    BrowserPage,
    #[error("That is the user's console, which is closed to you.")]
    Console,
    #[error(
        "{url} is outside the allowed origins, which are {allowed}. Only the user can change that, with --allow-origin."
    )]
    Origin { url: String, allowed: String },
    #[error(
        "That address has a login before an @, so its real host is {0}. The policy refuses those: give it without."
    )]
    Login(String),

    #[error("{} is outside the file root, {}.", .path.display(), .root.display())]
    OutsideRoot { path: PathBuf, root: PathBuf },
    #[error("{} is part of this server's own settings, secrets, logs or profile, which are closed to you.", .0.display())]
    Private(PathBuf),
    #[error("Cannot use {}: {reason}. Relative paths start at {}.", .path.display(), .root.display())]
    BadPath { path: PathBuf, reason: String, root: PathBuf },
    #[error("{} exists, and this server did not write it, so it was left alone. Give another name.", .0.display())]
    Exists(PathBuf),
    #[error("{} has been changed since this server saved it, so it was left alone. Give another name.", .0.display())]
    Edited(PathBuf),
    #[error("{} is {why}. No tool uploads, opens or writes such a file.", .path.display())]
    Sensitive { path: PathBuf, why: Sensitive },
    #[error(
        "That upload is too large: it has {bytes} bytes, and the policy's limit is {limit_mb} MB. Only the user can \
         raise max-upload-mb."
    )]
    TooLarge { bytes: String, limit_mb: String },
    #[error("Nothing was sent: {what} has {bytes} bytes, and the limit is {limit}. Only the user can raise {setting}.")]
    OverLimit { what: String, bytes: String, limit: String, setting: &'static str },

    #[error("The policy has removed {}", removal(*.0))]
    Removed(Feature),
    #[error("{target} is a password field, which the policy closes to you. {remedy}")]
    Password { target: String, remedy: &'static str },
    #[error("The policy forbids pasting, as the clipboard may hold a password.")]
    Paste,
    #[error("{0} holds a secret, so its text cannot be dragged, copied or cut.")]
    Copy(String),
    #[error("The policy forbids a selector that tests values, as it could spell out a password. Use a ref or a label.")]
    Probe,
    #[error("The policy cannot judge a click on a whole frame. Give the element inside it.")]
    WholeFrame,
    #[error(
        "Under this policy, or with secrets, a request can be blocked but not answered: an answer can be a script."
    )]
    Answering,

    #[error("There is no secret {name}. There are {known}. For the braces themselves, put a backslash before them.")]
    UnknownSecret { name: String, known: String },
    #[error("{name} may be entered only on {origins}, and this field is on {here}. Nothing was entered.")]
    SecretElsewhere { name: String, origins: String, here: String },
    #[error("A secret can go only into a text field of a page.")]
    SecretMisplaced,
    #[error(
        "Nothing was entered: that secret has a line break, and this field takes one line. Between double quotation marks, \\n \
         is a line break. Ask the user to put the value in single quotation marks."
    )]
    SecretOfLines,
    #[error("A script of yours has run in this page, so it gets no secret.")]
    SecretAfterScript,
    #[error("This page was given a secret, so no script of yours runs in it until it has been left or reloaded.")]
    ScriptAfterSecret,

    #[error(
        "Nothing was done, because expected_{name}_id is missing. Give the id of the {name} that you mean to change."
    )]
    IdMissing { name: String },
    #[error("Nothing was done: expected_{name}_id is {expected}, but {whose} is {actual}.")]
    IdDiffers { name: String, expected: String, whose: String, actual: String, remedy: &'static Advice },

    #[error("Did not {action}: the policy counts that as {kinds}. If the user wants it, call again with {arguments}.")]
    Unacknowledged { action: String, kinds: String, arguments: String },
    #[error("Did not {action}: the policy counts that as {kinds}, which a person must approve.{advice}")]
    Unapproved { action: String, kinds: String, advice: &'static str },
    #[error("Nothing was done, because the audit log {} cannot be written: {reason}. Tell the user.", .path.display())]
    Unaudited { path: PathBuf, reason: String },
}

impl Denied {
    pub(crate) fn advice(&self) -> Option<Advice> {
        Some(match self {
            Self::BrowserPage => Advice::LeavePage,
            Self::OutsideRoot { .. } => Advice::MoveFileRoot,
            Self::Removed(Feature::Selectors) => Advice::NoSelectors,
            Self::Paste => Advice::Fill,
            Self::SecretAfterScript => Advice::Reload,
            Self::IdDiffers { remedy, .. } => (*remedy).clone(),
            _ => return None,
        })
    }
}

fn removal(feature: Feature) -> &'static str {
    match feature {
        Feature::Evaluate => "scripts. Work through the page's own controls.",
        Feature::Html => "raw HTML, and what hidden elements hold. Read the text instead.",
        Feature::Storage => "cookies and storage.",
        Feature::Network => "the headers and bodies of requests. Their list remains.",
        Feature::Selectors => "CSS and XPath targets.",
    }
}
