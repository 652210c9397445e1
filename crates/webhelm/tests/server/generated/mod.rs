//! Ordinary but awkward pages, made from a seed, whose site knows what really happened. No action may reach the wrong
//! element, no reply may claim what the site did not get, and few actions that should work may be refused.
//! `GENERATED_SEED` and `GENERATED_ACTIONS` give other and longer runs.

mod forms;
mod lists;
mod messages;
mod tables;

use crate::harness::*;

/// How long a call gets that is meant to fail, and would only wait.
const BRIEFLY_MS: u64 = 400;

/// One kind of page, played again and again.
struct Trial {
    site: Site,
    server: PooledServer,
    dice: Dice,
    script: &'static str,
    /// What the present page was made from.
    plan: Value,
    log_read: usize,
    actions: u64,
    possible: u64,
    refused: Vec<String>,
    faults: Vec<String>,
}

impl Trial {
    /// Plays rounds until this kind has had its share of the actions.
    fn run(script: &'static str, percent: u64, round: fn(&mut Self)) {
        let mut trial = Self {
            site: Site::start(),
            server: Server::pooled(),
            dice: Dice::seeded("GENERATED_SEED"),
            script,
            plan: Value::Null,
            log_read: 0,
            actions: 0,
            possible: 0,
            refused: Vec::new(),
            faults: Vec::new(),
        };
        while trial.actions * 100 < setting("GENERATED_ACTIONS", 200) * percent {
            round(&mut trial);
        }
        let Self { actions, possible, refused, faults, .. } = trial;
        let (refusals, wrong) = (refused.len(), faults.len());
        let figures = format!("Figures: {actions} actions, {wrong} faults, {refusals} refused of {possible} possible");
        transcribe(format_args!("{}\n{figures}", refused.join("\n")));
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert!(refusals as u64 * 50 <= possible, "{figures}");
    }

    fn open(&mut self, plan: Value) -> Reply {
        let html = format!("<title>Office</title><body><script>const plan = {plan};\n{}</script>", self.script);
        self.plan = plan;
        let page = self.server.go(&self.site.page("/", &html).url("/"));
        self.log_read = self.site.log().len();
        page
    }

    /// Makes a call, and gives what the page has logged of it too. It is `possible` if it should work.
    fn act(&mut self, tool: &str, arguments: Value, possible: bool) -> (Reply, Vec<String>) {
        let reply = self.server.attempt(tool, arguments.clone());
        let logged = self.site.log().split_off(self.log_read);
        self.log_read += logged.len();
        self.actions += 1;
        self.possible += u64::from(possible);
        if possible && reply.failed {
            self.refuse(&arguments.to_string(), &reply);
        }
        (reply, logged)
    }

    fn refuse(&mut self, what: &str, reply: &Reply) {
        self.refused.push(format!("Refused: {what}, on {:.500}\n{:.500}", self.plan.to_string(), reply.text));
    }

    fn require(&mut self, holds: bool, fault: &str, reply: &Reply) {
        if !holds {
            self.faults.push(format!("Fault: {fault}, on {:.500}\n{:.600}", self.plan.to_string(), reply.text));
        }
    }
}

const PEOPLE: [&str; 12] = [
    "Ann Lee", "Bo Ek", "Cy Ott", "Di Roy", "Ed Oz", "Flo Ng", "Gus Ahl", "Hal Orr", "Ida Um", "Jo Sa", "Kai Wu",
    "Lu Fox",
];

#[test]
fn a_ref_or_a_locator_reaches_its_own_record_or_none() {
    Trial::run(include_str!("lists.js"), 55, lists::round);
}

#[test]
fn a_form_is_sent_as_it_was_given_or_not_at_all() {
    Trial::run(include_str!("forms.js"), 20, forms::round);
}

#[test]
fn a_reply_tells_what_the_site_answered() {
    Trial::run(include_str!("messages.js"), 15, messages::round);
}

#[test]
fn an_export_that_is_called_complete_is_complete() {
    Trial::run(include_str!("tables.js"), 10, tables::round);
}
