//! Faults at seeded points of a call. After each, the call ends in time and truly, the page has had no input twice, and the
//! replies lead back to work. `FAULT_SEED` and `FAULT_ROUNDS` give other and longer runs.

mod disk;
mod lies;
mod relay;
mod rig;

use std::time::{Duration, Instant};

use self::{Fault::*, rig::Rig};
use crate::harness::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    KillBrowser,
    KillRenderer,
    KillDriver,
    KillServer,
    Cut,
    Cancel,
    FullDisk,
    Spin,
    Dialogs,
    Console,
    Changes,
    Popups,
}

const ANYWHERE: [Fault; 10] =
    [KillBrowser, KillRenderer, KillServer, Cancel, FullDisk, Spin, Dialogs, Console, Changes, Popups];

const TIMEOUT: Duration = Duration::from_secs(2);
/// A call may report for a second longer. The rest is for a machine that is busy with other tests.
const SLACK: Duration = Duration::from_secs(10);

const FORM: &str = "<body onload=point('load')><input aria-label=Item onfocus=point('focus') oninput=point('input')>
    <button onmousedown=point('press') onclick=\"point('click'); setTimeout(finish, 50)\">Send</button><p id=said></p><div id=noise></div>
    <script>function finish() { point('timer'); said.textContent = 'Finished' } point('parse')</script>";

/// The points of the page, in the order in which the calls reach them.
const POINTS: [&str; 7] = ["parse", "load", "focus", "input", "press", "click", "timer"];

fn rounds() -> u64 {
    setting("FAULT_ROUNDS", 1)
}

impl Fault {
    fn is_the_pages(self) -> bool {
        matches!(self, Spin | Dialogs | Console | Changes | Popups)
    }

    /// What an error may give as the cause, besides that the time ran out.
    fn causes(self) -> &'static [&'static str] {
        match self {
            KillBrowser | KillDriver | Cut => &["exited", "is lost", "crashed", "closed during"],
            KillRenderer => &["crashed", "exited"],
            Dialogs => &["Dialog open"],
            // The new tab is current, and has none of the form.
            Popups => &["is now current"],
            _ => &[],
        }
    }
}

/// Does as the replies say, until a page opens and works.
fn recover(rig: &mut Rig, site: &Site) {
    for _ in 0..12 {
        let mut reply = rig.server.attempt("navigate", json!({ "url": site.url("/calm"), "timeout_ms": 15_000 }));
        if !reply.failed && reply.text.contains("Calm") {
            reply = rig.server.attempt("click", json!({ "target": "text=Calm" }));
            if !reply.failed {
                return assert_eq!(site.log().iter().filter(|point| *point == "calm").count(), 1);
            }
        }
        let says = |words| reply.text.contains(words);
        if says("browser_session action=close") {
            rig.server.call("session", json!({ "action": "close" }));
        } else if says("browser_tabs action=new") {
            rig.server.attempt("tabs", json!({ "action": "new" }));
        } else if says("browser_dialog") {
            rig.server.attempt("dialog", json!({ "accept": true }));
        } else if says("Ask the user") {
            rig.ask_the_user();
        } else {
            assert!(says("next call") || says("browser_navigate"), "this leads nowhere:\n{}", reply.text);
        }
    }
    panic!("the replies lead round in a circle");
}

/// With `hold`, the page stands still at its point until the fault has come.
fn play(rig: &mut Rig, fault: Fault, at: usize, hold: bool) {
    let site = Site::start();
    site.page("/", &format!("<script>{}</script>{FORM}", include_str!("page.js")));
    site.page("/calm", "<button onclick=log('calm')>Calm</button>").answer("/held", Answer::text("").held());
    let url = site.url(&format!("/?fault={fault:?}&at={}{}", POINTS[at], if hold { "&hold" } else { "" }));
    let mut calls = vec![
        ("navigate", json!({ "url": url })),
        ("fill", json!({ "fields": [{ "target": "label=Item", "value": "Pump" }] })),
        ("click", json!({ "target": "text=Send", "expect_text": "Finished" })),
    ];
    calls.truncate(1 + at.min(4) / 2);
    let (tool, mut arguments) = calls.pop().unwrap();
    rig.server.go(&site.url("/calm"));
    calls.into_iter().for_each(|(tool, arguments)| drop(rig.server.call(tool, arguments)));
    let family = rig.family();

    transcribe(format_args!("> {tool}, with {fault:?} at {}, held: {hold}", POINTS[at]));
    arguments["timeout_ms"] = (TIMEOUT.as_millis() as u64).into();
    let (started, call) = (Instant::now(), rig.server.begin(tool, arguments));
    let reached = |point: &str| site.log().iter().filter(|logged| *logged == point).count();
    eventually("the page reaches the point", || reached(POINTS[at]) > 0);
    match fault {
        KillBrowser => rig.kill_browser(&family),
        KillRenderer => rig.kill_renderers(&family),
        KillDriver => rig.kill_driver(&family),
        KillServer => rig.replace_server(),
        Cut => rig.cut(),
        Cancel => rig.server.notify("notifications/cancelled", json!({ "requestId": call })),
        _ => {}
    }
    site.release();
    if !matches!(fault, KillServer | Cancel) {
        let reply = rig.server.end(call);
        assert!(started.elapsed() < TIMEOUT + SLACK);
        reply.fits(16_000);
        let mut causes = fault.causes().iter().chain(&["not responding", "Timed out"]);
        assert!(!reply.failed || causes.any(|cause| reply.text.contains(cause)), "this is not the cause");
        assert!(!reply.text.to_lowercase().contains("nothing was done") || at < 3, "the page had the input");
        let stopped = matches!(fault, Spin | Dialogs) || (hold && matches!(fault, KillBrowser | KillRenderer));
        assert!(
            reply.failed || !stopped || reply.text.lines().any(|line| line.starts_with("! ")),
            "this poses as a plain success"
        );
        assert!(reply.failed || tool != "click" || reached("timer") == 1 || fault == Dialogs);
    }
    recover(rig, &site);
    for input in ["input", "press", "click", "timer"] {
        assert!(reached(input) <= 1, "{input} came twice");
    }
}

fn survives(engine: Engine, faults: &[&[Fault]]) {
    let (mut rig, mut dice) = (Rig::new(engine), Dice::seeded("FAULT_SEED"));
    (0..engine as usize).for_each(|_| _ = dice.below(1));
    for _ in 0..rounds() {
        let mut left = faults.concat();
        while !left.is_empty() {
            match left.swap_remove(dice.below(left.len())) {
                FullDisk => disk::fill(&rig.server, &mut dice),
                fault => play(&mut rig, fault, dice.below(POINTS.len()), !fault.is_the_pages() && dice.below(3) > 0),
            }
        }
    }
    rig.leaves_nothing();
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn cdp_survives() {
    survives(Engine::Cdp, &[&ANYWHERE]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn attached_cdp_survives() {
    survives(Engine::CdpAttached, &[&[Cut, KillBrowser, KillServer, Dialogs]]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn bidi_survives() {
    // Many containers forbid this cut, so only longer runs have it.
    survives(Engine::Bidi, &[&ANYWHERE, if rounds() > 1 { &[Cut] } else { &[] }]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn rdp_survives() {
    survives(Engine::Rdp, &[&ANYWHERE, &[Cut]]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn webdriver_survives_on_webkit() {
    survives(Engine::Webkit, &[&ANYWHERE, &[KillDriver]]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn webdriver_survives_on_the_persons_driver() {
    survives(Engine::ChromedriverClassic, &[&[Cut, KillDriver, KillBrowser, KillRenderer, Cancel]]);
}

#[test]
#[ignore = "scripts/test --engines runs it"]
fn webkits_bare_errors_are_traced_to_the_page_that_died() {
    let mut rig = Rig::new(Engine::Webkit);
    for point in ["press", "timer"] {
        play(&mut rig, KillRenderer, POINTS.iter().position(|known| *known == point).unwrap(), true);
    }
}
