//! A person's approval, through elicitation, on the older revisions of MCP and on the newest.

use crate::harness::*;

const POLICY: &str = "version = 1\nextends = 'guarded'\n[confirm]\ndelete = 'approve'";
const PAGE: &str = "<button onclick=\"log(this.textContent)\">Delete draft</button>
    <script>fetch('/later').then(() => { document.querySelector('button').textContent = 'Delete account' })</script>";

fn start() -> (Site, Server) {
    let site = Site::start();
    site.page("/", PAGE).answer("/later", Answer::text("").held());
    (site, Server::ungreeted(Engine::Cdp, |command| give_files(command, &[("--policy", POLICY)])))
}

fn yes() -> Value {
    json!({ "action": "accept", "content": { "approve": true } })
}

fn noes() -> [Value; 4] {
    let unticked = json!({ "action": "accept", "content": { "approve": false } });
    [
        json!({ "action": "decline" }),
        json!({ "action": "cancel" }),
        json!({ "action": "accept", "content": {} }),
        unticked,
    ]
}

#[test]
fn an_older_client_is_sent_a_request_and_only_its_yes_counts() {
    let (site, server) = start();
    let server = server.greeted(json!({ "elicitation": {} }));
    server.call("navigate", json!({ "url": site.url("/") }));
    let begin = || server.begin("click", json!({ "target": "role=button", "confirm_action": true }));
    let question = || server.receive(|message| message["method"] == "elicitation/create");
    let answer = |question: &Value, result| {
        server.write_line(json!({ "jsonrpc": "2.0", "id": question["id"], "result": result }).to_string().as_bytes())
    };
    for no in noes() {
        let call = begin();
        answer(&question(), no);
        assert!(server.end(call).has("did not approve").failed);
    }
    let call = begin();
    let withdrawn = question();
    server.notify("notifications/cancelled", json!({ "requestId": call }));
    assert_eq!(
        server.receive(|message| message["method"] == "notifications/cancelled")["params"]["requestId"],
        withdrawn["id"]
    );
    answer(&withdrawn, yes());
    assert_eq!(site.log(), [""; 0]);

    // The button changes while the person thinks, so their yes is for another than the one that is there.
    let call = begin();
    let first = question();
    assert!(first["params"]["message"].as_str().unwrap().contains("click button \"Delete draft\""));
    site.release();
    server.call("wait", json!({ "text": "Delete account" }));
    answer(&first, yes());
    let second = question();
    assert!(second["params"]["message"].as_str().unwrap().contains("Delete account"));
    answer(&second, yes());
    server.end(call).succeeded();
    assert_eq!(site.log(), ["Delete account"]);
    let count = |event: &str| server.audit().iter().filter(|line| line["event"] == event).count();
    assert_eq!((count("declined"), count("approved")), (4, 2));
}

#[test]
fn a_newer_client_gets_a_question_whose_answer_is_good_for_that_call_once() {
    let (site, server) = start();
    let call = |tool: &str, arguments: Value, answer: Option<(&Value, Value)>| {
        let mut params = json!({ "name": tool, "arguments": arguments, "_meta": stateless_meta(json!({ "elicitation": { "form": {} } })) });
        if let Some((asked, answer)) = answer {
            (params["requestState"], params["inputResponses"]) =
                (asked["requestState"].clone(), json!({ "approve": answer }));
        }
        server.request("tools/call", params)["result"].take()
    };
    let click = |target: &str, answer| call("browser_click", json!({ "target": target }), answer);
    call("browser_navigate", json!({ "url": site.url("/") }), None);
    for no in noes() {
        let asked = click("role=button", None);
        assert_eq!(call("browser_click", json!({ "target": "role=button" }), Some((&asked, no)))["isError"], true);
    }
    let [asked, other] = [(); 2].map(|()| click("role=button", None));
    assert_eq!(asked["inputRequests"]["approve"]["method"], "elicitation/create");
    let forged = json!({ "requestState": "approved" });
    assert_eq!(click("role=button", Some((&forged, yes())))["resultType"], "input_required");
    assert_eq!(click("text=Delete draft", Some((&other, yes())))["resultType"], "input_required");
    assert_eq!(site.log(), [""; 0]);
    assert_eq!(click("role=button", Some((&asked, yes())))["isError"], false);
    assert_eq!(click("role=button", Some((&asked, yes())))["resultType"], "input_required");
    assert_eq!(site.log(), ["Delete draft"]);
}

#[test]
fn a_client_that_cannot_ask_gets_a_refusal() {
    let (site, server) = start();
    let server = server.greeted(json!({}));
    server.go(&site.url("/"));
    server
        .refused("click", json!({ "target": "role=button", "confirm_action": true }))
        .has("a person must approve")
        .has("no elicitation");
    assert_eq!(site.log(), [""; 0]);
}
