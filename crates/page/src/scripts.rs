//! The in-page scripts, as they are sent. `scripts/bundle.mjs` makes them from the modules in `js/`.
//!
//! The *injected* script looks at the DOM, from an isolated world where there is one. The *hooks* follow timers, requests
//! and listeners, which only the page's own world can see.

/// A script for today's browsers, and the same for IE's document modes. Each frame says which it needs.
///
/// Each is an expression that installs the script, unless the page has it, and evaluates to it.
pub(crate) struct Bundles {
    pub modern: &'static str,
    pub legacy: &'static str,
}

pub(crate) const INJECTED: Bundles = Bundles {
    modern: include_str!("../js/bundles/injected.js"),
    legacy: include_str!("../js/bundles/injected-es3.js"),
};
pub(crate) const INJECTED_NAME: &str = "__webhelm";

/// Saves sending the injected script to each page. Most frames are never looked into, so there it starts with the first request.
pub(crate) const INJECTED_PRELOAD: &str = concat!(
    "(function (install) { if (window === window.top) install(); else if (document.getRootNode && !window.__webhelm) ",
    "window.__webhelm = function (request) { delete window.__webhelm; return install()(request); }; })(function () { return ",
    include_str!("../js/bundles/injected.js"),
    "; });"
);

pub(crate) const HOOKS: Bundles = Bundles { modern: PRELOAD, legacy: include_str!("../js/bundles/hooks-es3.js") };
pub(crate) const HOOKS_NAME: &str = "__webhelmHooks";

/// What an engine should run in each new document before the page's own scripts, if it can.
pub const PRELOAD: &str = include_str!("../js/bundles/hooks.js");

/// Passes a request to one of those two.
pub(crate) const CALL: &str = include_str!("../js/bundles/call.js");

/// Runs the agent's own script. Its names stay in its own scope, so that they hide none of the page's.
pub(crate) const EVALUATE: &str = include_str!("../js/bundles/evaluate.js");

pub(crate) const STORAGE: &str = include_str!("../js/bundles/storage.js");

pub(crate) const FETCH: &str = include_str!("../js/bundles/fetch.js");

pub(crate) const PAGE_TOOLS: &str = include_str!("../js/bundles/page-tools.js");

/// A function that runs an audit. axe-core gets no module loader of the page's, and leaves a page's own copy in place.
pub(crate) const AUDIT: &str = concat!(
    "function (order) { var define, module, theirs = window.axe;\n",
    include_str!("../js/bundles/axe.js"),
    "\nvar ours = window.axe; window.axe = theirs; return ",
    include_str!("../js/bundles/audit.js"),
    "(order, ours); }"
);
