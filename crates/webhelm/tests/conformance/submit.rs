//! A fill is judged by the form's final state, and a submit by what followed.

use crate::harness::*;

fn send(server: &Server, fields: &[(&str, &str)], button: Option<&str>) -> Reply {
    let fields: Vec<_> = fields.iter().map(|(target, value)| json!({ "target": target, "value": value })).collect();
    server.attempt("fill", json!({ "fields": fields, "submit": true, "submit_with": button }))
}

#[test]
fn a_field_that_a_later_one_wipes_is_entered_once_more_and_then_fails() {
    let form = |wipe| {
        format!(
            "<form action=/sent><input id=city name=city><input id=land name=land {wipe}><input type=submit></form>"
        )
    };
    let (site, server, _) = open(&form("onchange=\"form.city.value = ''\""));
    site.page("/sent", "Sent");
    send(&server, &[("#city", "Oslo"), ("#land", "NO")], None).succeeded();
    assert!(site.was_asked("/sent?city=Oslo&land=NO"));

    server.go(&site
        .page("/", &form("onchange=\"form.city.onblur = function () { this.value = '' }; form.city.value = ''\""))
        .url("/"));
    send(&server, &[("#city", "Lima"), ("#land", "PE")], None).refused().has("Field 1 failed").has("not submitted");
    assert!(!site.was_asked("/sent?city=&land=PE"));
}

#[test]
fn an_amount_that_a_mask_makes_into_another_is_taken_out_and_not_sent() {
    let (site, server, _) = open(
        "<form onsubmit='log(sum.value); return false'><input type=submit>
        <input id=sum onblur=\"if (value) value = (value.replace(/\\D/g, '') / 100).toFixed(2).replace('.', ',')\"></form>",
    );
    send(&server, &[("#sum", "1250")], None).refused().has("12,50");
    assert_eq!((server.js("document.getElementById('sum').value"), site.log()), (json!(""), vec![]));
}

#[test]
fn the_page_hears_of_a_value_when_the_last_field_is_left() {
    let (site, server, _) = open("<input id=who onblur=log(value) onkeydown=\"event.keyCode == 13 && log('Enter')\">");
    server.fill(&[("#who", "Ann")]);
    server.call("press", json!({ "key": "Enter" }));
    assert_eq!(site.log(), ["Ann", "Enter"]);
}

#[test]
fn text_for_an_editor_in_a_frame_goes_nowhere_else() {
    let (site, server) = (Site::start(), Server::pooled());
    site.page("/body", "<body contenteditable id=letter style=height:80px><p><br></p>");
    server.go(&site.page("/", "<input id=to><iframe src=/body></iframe>").url("/"));
    server.fill(&[("#to", "kim"), ("#letter", "Dear Kim")]);
    assert_eq!(
        server.js("document.getElementById('to').value + '|' + frames[0].document.body.innerText.replace(/\\s+$/, '')"),
        "kim|Dear Kim"
    );
}

#[test]
fn a_select_that_acts_and_resets_itself_is_chosen_once() {
    let (site, server, _) = open(
        "<select id=add onchange=\"log(rules.innerHTML = value); selectedIndex = 0\"><option><option value=Weight>Weight</select><p id=rules>",
    );
    server.fill(&[("#add", "Weight")]).has("set it back");
    assert_eq!(site.log(), ["Weight"]);
}

#[test]
fn submit_presses_the_fields_own_button_or_none() {
    let button = |name| format!("<input type=submit name=act value={name} onclick=\"log(value); return false\">");
    let [purge, store, publish] = ["Purge", "Store", "Publish"].map(button);
    let (site, server, _) = open(&format!(
        "<form><p>{purge}</p><fieldset><input id=shelf>{store}</fieldset></form><form><input id=topic>{store}{publish}</form>"
    ));
    send(&server, &[("#shelf", "B")], None).succeeded();
    let refusal = send(&server, &[("#topic", "News")], None).refused();
    refusal.has("button \"Store\" [e]").has("not submitted");
    send(&server, &[("#topic", "News")], Some(&refusal.find("Publish"))).succeeded();
    assert_eq!(site.log(), ["Store", "Publish"]);
}

#[test]
fn a_submit_that_nothing_follows_is_an_error() {
    let (_site, server, _) = open(
        "<form><input id=a><input id=b><button type=button>Send</button></form><p id=clock></p>
        <script>setInterval(function () { clock.innerHTML = +new Date() }, 10)</script>",
    );
    send(&server, &[("#a", "1"), ("#b", "2")], None).refused().has("nothing followed");
}

#[test]
fn a_field_that_clears_itself_when_it_is_entered_keeps_what_it_was_given() {
    let (site, server, _) = open("<input id=q onfocus=\"value = ''\"><button onclick=log(q.value)>Go</button>");
    server.fill(&[("#q", "pumps")]);
    server.click("text=Go");
    assert_eq!(site.log(), ["pumps"]);
}

#[test]
fn a_field_that_acts_and_empties_itself_is_not_entered_twice() {
    let (site, server, _) = open("<input id=task onblur=\"if (value) log(value); value = ''\">");
    server.refused_fill(&[("#task", "Milk")]).has("may have taken the value");
    assert_eq!(site.log(), ["Milk"]);
}

#[test]
fn a_page_that_saves_on_leaving_never_gets_what_its_mask_made_of_a_value() {
    let (site, server, _) =
        open("<input id=count value=3 onblur=log(value) onkeyup=\"value = value.replace(/\\D/g, '')\">");
    server.refused_fill(&[("#count", "1.5")]).has("held \"15\"");
    assert!(site.log().iter().all(|saved| saved == "3"), "{:?}", site.log());
}

#[test]
fn a_form_is_not_sent_without_one_of_the_values() {
    let (site, server) = (Site::start(), Server::pooled());
    let form = |fields: &str| {
        format!("<form onsubmit=\"log('sent'); return false\">{fields}<input type=submit value=Save></form>")
    };
    let refusing = "<input id=a><select id=b onchange=\"selectedIndex = 0; note.innerHTML = 'Sold out'\"><option>Post<option>true</select><p id=note>";
    for (html, why) in [
        (form(refusing), "went back to \"Post\""),
        (form("<input id=a><input id=b type=checkbox onclick='form.a.disabled = true'>"), "is now disabled"),
        (form("<input id=a>") + &form("<input id=b>"), "no button is beyond doubt theirs"),
    ] {
        server.go(&site.page("/", &html).url("/"));
        send(&server, &[("#a", "Oslo"), ("#b", "true")], None).refused().has(why);
    }
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_button_that_may_be_about_something_else_is_not_pressed() {
    let (site, server) = (Site::start(), Server::pooled());
    for html in [
        "<form><input id=a><button type=button>Zapisz</button><button type=submit onclick=log(1)>Usuń konto</button></form>",
        "<div><h2>Nickname</h2><input id=a></div><div><h2>Mail to all</h2><button onclick=log(2)>Send</button></div>",
    ] {
        server.go(&site.page("/", html).url("/"));
        send(&server, &[("#a", "Ann")], None).refused().has("not submitted");
    }
    assert_eq!(site.log(), [""; 0]);
}

#[test]
fn a_form_that_its_last_field_has_sent_is_not_sent_again() {
    let (site, server, _) = open(
        "<form onsubmit='log(state.value); return false'><input type=submit id=go>
        <select id=state onchange=form.go.click()><option value=open>Open<option value=shut>Shut</select></form>",
    );
    send(&server, &[("#state", "Shut")], None).succeeded().has("by itself");
    assert_eq!(site.log(), ["shut"]);
}
