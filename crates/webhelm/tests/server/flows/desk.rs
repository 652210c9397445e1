//! A claims desk behind a sign-in, whose records a test can read. A claim's item decides how it is answered.

use std::{collections::HashMap, net::TcpListener, sync::Arc, thread};

use axum::{
    Form, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use parking_lot::Mutex;

use crate::harness::*;

pub const PASSWORD: &str = "tide & timber 9";

type Fields = HashMap<String, String>;
type Shared = Arc<Mutex<Records>>;

#[derive(Default)]
pub struct Records {
    /// Each as `item|site|due`.
    pub claims: Vec<String>,
    pub sign_ins: usize,
    pub wrong_passwords: usize,
    /// A sign-in lasts until this changes.
    pub term: usize,
    /// The button says "Send" in place of "File".
    pub renamed: bool,
    /// Items that wait for their answer for as long as they are here.
    pub held: Vec<String>,
}

pub struct Desk {
    pub url: String,
    pub records: Shared,
}

fn page(body: &str) -> Response {
    Html(format!(
        "<!doctype html><meta charset=utf-8><title>Desk</title><link rel=icon href=data:,><p class=notice>Closed on Sundays</p>{body}"
    ))
    .into_response()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn form(records: &Records, item: &str, complaint: &str) -> Response {
    page(&format!(
        "<h1>New claim</h1>{complaint}<form method=post action=/new><label>Item <input name=item value=\"{}\" pattern='[^!]*'></label>
        <label>Site <select name=site><option>Lima<option>Oslo<option>Perth</select></label>
        <label>Due <input name=due type=date></label><button>{}</button></form>",
        escaped(item),
        if records.renamed { "Send" } else { "File" }
    ))
}

fn is_signed_in(records: &Records, headers: &HeaderMap) -> bool {
    headers.get("cookie").is_some_and(|cookie| cookie.to_str().unwrap().contains(&format!("term={}x", records.term)))
}

async fn sign_in(State(records): State<Shared>, Form(fields): Form<Fields>) -> Response {
    let records = &mut *records.lock();
    if fields["password"] != PASSWORD {
        records.wrong_passwords += 1;
        return sign_in_form("<p class=error>Wrong password</p>");
    }
    records.sign_ins += 1;
    ([("set-cookie", format!("term={}x", records.term))], Redirect::to("/new")).into_response()
}

fn sign_in_form(complaint: &str) -> Response {
    page(&format!(
        "{complaint}<form method=post action=/><label>User <input name=user></label>
        <label>Password <input name=password type=password></label><button>Sign in</button></form>"
    ))
}

async fn new(State(records): State<Shared>, headers: HeaderMap) -> Response {
    let records = records.lock();
    if is_signed_in(&records, &headers) { form(&records, "", "") } else { Redirect::to("/").into_response() }
}

async fn file(State(shared): State<Shared>, headers: HeaderMap, Form(fields): Form<Fields>) -> Response {
    let item = &fields["item"];
    let number = {
        let records = &mut *shared.lock();
        match &**item {
            _ if !is_signed_in(records, &headers) => return Redirect::to("/").into_response(),
            "Ivory" => return form(records, item, "<p class=error>Ivory cannot be insured.</p>"),
            "Lost" => return (StatusCode::BAD_GATEWAY, page("Bad gateway")).into_response(),
            _ => records.claims.push([&**item, &fields["site"], &fields["due"]].join("|")),
        }
        match &**item {
            "Crash" => {
                return (StatusCode::INTERNAL_SERVER_ERROR, form(records, item, "<p class=error>Error</p>"))
                    .into_response();
            }
            "Queue" => return form(records, "", "<p class=message>Passed on for review.</p>"),
            "Mail" => return form(records, "", "<p class=error>Claim saved, but the mail could not be sent.</p>"),
            "Respelt" => {
                return form(records, item, "<p class=message>Claim 7 for RE-SPELT is filed. Nie ma maila.</p>");
            }
            "Expire" => records.term += 1,
            _ => {}
        }
        1000 + records.claims.len()
    };
    while shared.lock().held.contains(item) {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    page(&format!(
        "<h1>Result</h1><p>Claim {number} for {} is filed.</p><dl><dt>Receipt<dd>R-{number}</dl>",
        escaped(item)
    ))
}

async fn search(State(records): State<Shared>, Query(query): Query<Fields>) -> Response {
    let found = records.lock().claims.iter().any(|claim| claim.starts_with(&format!("{}|", query["q"])));
    page(&format!(
        "<h1>Results for {}</h1>{}",
        escaped(&query["q"]),
        if found { "<p>One claim" } else { "<p>No claims" }
    ))
}

impl Desk {
    pub fn start() -> Self {
        let (listener, records) = (TcpListener::bind("127.0.0.1:0").unwrap(), Shared::default());
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let routes = Router::new()
            .route("/", get(async || sign_in_form("")).post(sign_in))
            .route("/new", get(new).post(file))
            .route("/search", get(search))
            .with_state(records.clone());
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await })
        });
        Self { url, records }
    }

    /// The items of the claims since the recorded one.
    pub fn items(&self) -> Vec<String> {
        self.records.lock().claims.iter().skip(1).map(|claim| claim.split('|').next().unwrap().to_owned()).collect()
    }

    pub fn secrets(&self) -> String {
        format!("PASSWORD='{PASSWORD}'\nPASSWORD_ORIGINS={}", self.url)
    }

    /// Signs in, does the job once by refs, and saves `claim.toml`.
    pub fn record(&self, server: &Server) -> Reply {
        server.go(&self.url);
        let fields =
            json!([{ "target": "label=User", "value": "clerk" }, { "target": "label=Password", "value": PASSWORD }]);
        let form = server.call("fill", json!({ "fields": fields, "submit": true }));
        server.call("flow", json!({ "action": "start" })).has("/new").has("Your sign-in is its set-up");
        server.snapshot();
        server.refused("click", json!({ "target": "text=Absent", "timeout_ms": 100 }));
        let values = [("Item", "Boiler"), ("Site", "Oslo"), ("Due", "2027-03-01")];
        let fields = values.map(|(name, value)| json!({ "target": form.find(&format!("\"{name}")), "value": value }));
        server.call("fill", json!({ "fields": fields, "submit_with": form.find("button \"File") }));
        server.call("read", json!({ "target": "dd" }));
        let inputs = values.map(|(name, value)| json!({ "name": name.to_lowercase(), "value": value }));
        server.call("flow", json!({ "action": "save", "file": "claim.toml", "inputs": inputs }))
    }

    pub fn record_check(&self, server: &Server) {
        server.call("flow", json!({ "action": "start" }));
        server.go(&format!("{}/search?q=Boiler", self.url));
        let inputs = json!([{ "name": "item", "value": "Boiler" }]);
        let check = json!({ "action": "save", "file": "claim.toml", "inputs": inputs, "found": "One claim", "missing": "No claims" });
        server.call("flow", check).has("/search?q={{item}}");
    }
}
