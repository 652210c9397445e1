//! The in-page scripts, as they are sent.
//!
//! The *injected* script looks at the DOM, from an isolated world where there is one. The *hooks* follow timers, requests
//! and listeners, which only the page's own world can see.

use std::sync::LazyLock;

/// A function that installs the files as one script, and passes its request on.
macro_rules! bundle {
    ($($folder:literal: $($file:literal)*);*) => {
        concat!(
            "function (request) {\n", include_str!("../js/load.js"), "return load(request, function () {\n",
            include_str!("../js/util.js"),
            $($(include_str!(concat!("../js/", $folder, "/", $file, ".js")),)*)*
            "return install();\n});\n}"
        )
    };
}

macro_rules! hooks {
    () => {
        bundle!("hooks": "tasks" "patch" "page" "ahead" "quiet" "listeners" "main")
    };
}

/// The injected script, over one of the DOM adapters.
macro_rules! injected {
    ($folder:literal: $($adapter:literal)*) => {
        bundle!(
            "injected": "chunks"; $folder: $($adapter)*;
            "injected": "codes" "hidden" "kinds" "tables" "names" "identity" "records" "facts" "nodes" "changes" "priority" "lines" "walk"
                "snapshot" "locate" "aim" "guard" "fields" "read" "grid" "aria-grid" "cards" "rows" "pager" "lists"
                "calendar" "sliders" "selection" "view" "purpose" "progress" "main"
        )
    };
}

/// A script for today's browsers, and the same for IE's document modes. Each frame says which it needs.
pub(crate) struct Bundles {
    pub modern: LazyLock<String>,
    pub legacy: LazyLock<String>,
}

/// Takes out a third of what each document is sent: the indents, and the comments that start a line. No ES3 string spans
/// lines, so this cannot cut into one.
fn compact(source: &str) -> String {
    let (mut compacted, mut rest) = (String::new(), source.trim_start());
    while !rest.is_empty() {
        let (piece, after) = rest.split_once(if rest.starts_with("/*") { "*/" } else { "\n" }).unwrap_or((rest, ""));
        if !piece.starts_with("/*") && !piece.starts_with("//") {
            compacted.extend([piece, "\n"]);
        }
        rest = after.trim_start();
    }
    compacted
}

pub(crate) static INJECTED: Bundles = Bundles {
    modern: LazyLock::new(|| compact(injected!("injected": "dom-modern"))),
    legacy: LazyLock::new(|| {
        compact(
            injected!("legacy": "markup" "layout" "css" "xpath-nodes" "xpath-values" "xpath" "listening" "dom-legacy"),
        )
    }),
};
/// Saves sending the injected script to each page. Most frames are never looked into, so those get it when they are.
pub(crate) static INJECTED_PRELOAD: LazyLock<String> =
    LazyLock::new(|| format!("if (window === window.top) ({})({{ to: {INJECTED_NAME:?} }});", *INJECTED.modern));
pub(crate) static HOOKS: Bundles = Bundles {
    modern: LazyLock::new(|| compact(hooks!())),
    legacy: LazyLock::new(|| compact(bundle!("legacy-hooks": "requests" "main"))),
};
pub(crate) static CALL: LazyLock<String> = LazyLock::new(|| compact(include_str!("../js/call.js")));
pub(crate) const INJECTED_NAME: &str = "__webhelm";
pub(crate) const HOOKS_NAME: &str = "__webhelmHooks";

/// What an engine should run in each new document before the page's own scripts, if it can.
pub const PRELOAD: &str = concat!("(", hooks!(), ")({ to: \"__webhelmHooks\" });");

#[cfg(test)]
mod tests {
    #[test]
    fn compacting_takes_only_indents_and_leading_comments() {
        let source = "// a /* b\n\n  /** c\n * d */ var e = '//'; /* f */\n  /\\/*/.test(e);";
        assert_eq!(super::compact(source), "var e = '//'; /* f */\n/\\/*/.test(e);\n");
    }
}
