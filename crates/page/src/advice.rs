//! The next step that a reply suggests. It is a value, so that each toolset can say it in the names of its own tools.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Look at the page. The text says what for, and may be empty.
    Look(&'static str),
    LookAgain,
    LookForRest,
    LookIfWanted,
    /// A snapshot ends before this line.
    ReadOn(usize),
    ReadText,
    ReadPdf,
    UseShownRef,
    UseNewRef,
    /// The matches that are listed, and how many more there are.
    ChooseMatch(Vec<String>, usize),
    FindByWords,
    AskForPart,
    NoSelectors,

    Wait,
    WaitOn,
    WaitOnOrLonger,
    WaitLonger,
    RetryAfterWait,
    RetryLonger,

    StartAgain,
    LoadAgain,
    Reload,
    LeaveStuckPage,
    RetryOrClose,
    LeavePage,
    AnswerDialog,
    /// Dialogs never end. In the person's own browser, only the tab can be left.
    EscapeDialogs {
        attached: bool,
    },
    SwitchTab,
    DialogIsTab,
    ListTabs,
    GoToPinned,
    PinAnother,
    SeeLogs,

    Fill,
    FillSelect,
    ChooseOption,
    FillOrClick,
    FillLongText,
    TypeText,
    TypeInstead,
    TypeItems,
    ClickOneOf(Vec<String>),
    ClickThenType,
    ClickThenKeys,
    OpenPicker,
    Drag,
    Upload,
    UploadOnInput,
    UploadToChooser,
    SaveAsPng,
    SaveRest,
    MoveFileRoot,
}

/// How a toolset speaks of its tools and arguments.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    pub snapshot: &'static str,
    /// The way to list what has some text, if there is one.
    pub find: Option<&'static str>,
    pub read: &'static str,
    pub navigate: &'static str,
    pub click: &'static str,
    pub fill: &'static str,
    pub typing: &'static str,
    pub upload: &'static str,
    pub wait: &'static str,
    pub dialog: &'static str,
    pub tabs: Option<&'static str>,
    pub drag: Option<&'static str>,
    pub logs: Option<&'static str>,
    pub close: Option<&'static str>,
    pub timeout: &'static str,
    pub save_as: &'static str,
    pub reference: &'static str,
    /// Its own sentence, where other names are not enough. An empty one leaves the advice out.
    pub own: fn(&Advice) -> Option<String>,
}

impl Wording {
    pub const USUAL: Self = Self {
        snapshot: "browser_snapshot",
        find: Some("browser_snapshot with find"),
        read: "browser_read",
        navigate: "browser_navigate",
        click: "browser_click",
        fill: "browser_fill",
        typing: "browser_type",
        upload: "browser_upload",
        wait: "browser_wait",
        dialog: "browser_dialog",
        tabs: Some("browser_tabs"),
        drag: Some("browser_drag"),
        logs: Some("browser_logs"),
        close: Some("browser_session action=close"),
        timeout: "timeout_ms",
        save_as: "save_as",
        reference: "ref",
        own: |_| None,
    };

    /// A sentence, followed by the advice if this toolset can give it.
    pub fn advise(&self, sentence: impl ToString, advice: &Advice) -> String {
        let words = (self.own)(advice).or_else(|| self.usual(advice)).unwrap_or_default();
        format!("{} {words}", sentence.to_string()).trim_matches(' ').to_owned()
    }

    /// `None` if the toolset lacks the tool for it.
    fn usual(&self, advice: &Advice) -> Option<String> {
        let Self { snapshot, read, navigate, click, fill, typing, upload, wait, dialog, .. } = self;
        let Self { timeout, save_as, reference, .. } = self;
        Some(match advice {
            Advice::Look(purpose) => format!("Take a {snapshot}{purpose}."),
            Advice::LookAgain => format!("Take a new {snapshot}."),
            Advice::LookForRest => format!("A {snapshot} shows the rest."),
            Advice::LookIfWanted => format!("If they want you to work in it, take a {snapshot} first."),
            Advice::ReadOn(line) => format!("{snapshot} has the rest: use find, target, or offset={line} to read on."),
            Advice::ReadPdf if *read == Self::USUAL.read => format!("{read} gives its text."),
            Advice::ReadPdf => String::new(),
            Advice::ReadText => format!("{read} shows what it has."),
            Advice::UseShownRef => format!("Take a {snapshot}, and use a {reference} from it."),
            Advice::UseNewRef => format!("Use the new {reference} only if you mean that one."),
            Advice::ChooseMatch(listed, more) => {
                let find = self.find.map(|find| format!(": {find} shows them")).unwrap_or_default();
                let rest = (*more > 0).then(|| format!("… {} more{find}", crate::text::thousands(*more)));
                let lines: String = listed.iter().chain(&rest).map(|line| format!("\n  {line}")).collect();
                format!("Use the {reference} of the one you mean:{lines}")
            }
            Advice::FindByWords => "To find an element by its words, write text=… or label=….".into(),
            Advice::AskForPart => format!("A name must match whole. Use the {reference} if you mean one of those."),
            Advice::NoSelectors => "Give a ref, or text=, label=, role= or testid=.".into(),

            Advice::Wait => format!("Use {wait}."),
            Advice::WaitOn => format!("Wait on with {wait}."),
            Advice::WaitOnOrLonger => format!("Wait on with {wait}, or give a longer {timeout}."),
            Advice::WaitLonger => format!("Look at the page, or wait again with a longer {timeout}."),
            Advice::RetryAfterWait => format!("Try again after {wait}."),
            Advice::RetryLonger => format!("Try again with a longer {timeout}."),

            Advice::StartAgain => format!("Start again with {navigate}."),
            Advice::LoadAgain => format!("Load it again with {navigate}."),
            Advice::Reload => format!("Reload it with {navigate} first."),
            Advice::LeaveStuckPage => format!("Try again later, or use {navigate}, which stops the script."),
            Advice::RetryOrClose => format!("Try again, or start anew with {}.", self.close?),
            Advice::LeavePage => {
                format!("Use {}{navigate}.", self.tabs.map(|tabs| format!("{tabs} or ")).unwrap_or_default())
            }
            Advice::AnswerDialog => format!("Answer it with {dialog}."),
            Advice::EscapeDialogs { attached: true } => {
                format!("If they never end, leave the tab with {} action=new.", self.tabs?)
            }
            Advice::EscapeDialogs { .. } => format!("If they never end, start anew with {}.", self.close?),
            Advice::SwitchTab => format!("Switch with {}.", self.tabs?),
            Advice::DialogIsTab => format!("{} lists a dialog as a tab.", self.tabs?),
            Advice::ListTabs => format!("{} lists the tabs.", self.tabs?),
            Advice::GoToPinned => format!("Go to the right page with {}.", self.tabs?),
            Advice::PinAnother => {
                format!("To work on another, pin it: give its id to {}, with action=select or action=new.", self.tabs?)
            }
            Advice::SeeLogs => format!("More are in {}.", self.logs?),

            Advice::Fill => format!("Use {fill}."),
            Advice::FillSelect => format!("Give its label as the select's value in {fill}."),
            Advice::ChooseOption => format!("To choose an option, give its label to {fill}."),
            Advice::FillOrClick => format!("Use {fill} or {click}."),
            Advice::FillLongText => format!("For more, use {fill}."),
            Advice::TypeText => format!("For text, use {typing}."),
            Advice::TypeInstead => format!("The page may want another format, or keys from {typing}."),
            Advice::TypeItems => format!("If it takes new items, give each to {typing} with a line break after it."),
            Advice::ClickOneOf(buttons) => format!("Give {click} the one that you mean: {}.", buttons.join(", ")),
            Advice::ClickThenType => format!("Click it, then use {typing} without a target."),
            Advice::ClickThenKeys => format!("Use {click}, and then {typing} if it takes keys."),
            Advice::OpenPicker => format!("If it has a picker, open that with {click}."),
            Advice::Drag => format!("Move it with {}.", self.drag?),
            Advice::Upload => format!("Use {upload}."),
            Advice::UploadOnInput => format!("Use {upload} on the file input."),
            Advice::UploadToChooser => format!("Give it with {upload}, without a target."),
            Advice::SaveAsPng => format!("Give {save_as} a name that ends in .png."),
            Advice::SaveRest => format!("For the rest, scroll there or use {save_as}."),
            Advice::MoveFileRoot => "Use a path inside it; only the user can move it, with --file-root.".into(),
        })
    }
}
