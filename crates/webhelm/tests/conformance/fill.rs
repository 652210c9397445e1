//! Filling forms.

use crate::harness::*;

const FORM: &str = "<form action=/sent method=post>
    <label>Name <input name=name value=old></label><label>Notes <textarea name=notes></textarea></label>
    <label>Country <select name=country><option value=cl>Chile<option value=no>Norway<option disabled>Peru</select></label>
    <label>Tags <select name=tag multiple><option>a<option selected>b<option>c</select></label>
    <label><input type=checkbox name=urgent>Urgent</label><label><input type=checkbox name=spam checked>Spam</label>
    <label><input type=radio name=size value=s checked>Small</label><label><input type=radio name=size value=l>Large</label>
    <label>Due <input type=date name=due></label><label>Level <input type=range name=level max=10></label>
    <label>Count <input type=number step=any name=count></label><label>Code <input name=code readonly value=X></label>
    <label>Zip <input name=zip maxlength=5></label><button>Send</button></form>";

#[test]
fn every_kind_of_field_is_filled_and_submitted_in_one_call() {
    let (site, server, _) = open(FORM);
    site.page("/sent", "<h1>Thanks</h1>");
    let values = [
        ("Name", "Zoë \"O'Neil\" </script>"),
        ("Notes", "one\ntwo"),
        ("Country", "norway"),
        ("Tags", "a, c"),
        ("Urgent", "true"),
        ("Spam", "false"),
        ("Small", "Large"),
        ("Count", "12.5"),
        ("Level", "7"),
        ("Due", "2012-12-11"),
    ];
    let fields = values.map(|(label, value)| json!({ "target": format!("label={label}"), "value": value }));
    let reply = server.call("fill", json!({ "fields": fields, "submit": true }));
    reply
        .has("select \"Country\" [e] = \"Norway\"")
        .has("radio \"Large\" [e] checked")
        .has("checkbox \"Spam\" [e] unchecked")
        .has("heading \"Thanks\"");
    let sent: Vec<_> = url::form_urlencoded::parse(site.bodies("/sent")[0].as_bytes())
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let expected = "name=Zoë \"O'Neil\" </script>&notes=one\r\ntwo&country=no&tag=a&tag=c&urgent=on&size=l&due=2012-12-11&level=7&count=12.5&code=X&zip=";
    assert_eq!(sent.join("&"), expected);
}

#[test]
fn a_value_that_a_field_cannot_take_is_refused_with_the_reason() {
    let (_site, server, page) = open(FORM);
    let cases = [
        ("Due", "11/12/2012", "YYYY-MM-DD"),
        ("Code", "Y", "read-only"),
        ("Count", "many", "a number"),
        ("Level", "11", "from 0 up to 10"),
        ("Zip", "123456", "at most 5 characters"),
        ("Name", "a\nb", "one line"),
        ("Country", "Norge", "\"Chile\", \"Norway\""),
        ("Country", "Peru", "no enabled option"),
        ("Urgent", "maybe", "true or false"),
        ("Small", "Huge", "\"Small\", \"Large\""),
    ];
    for (label, value, reason) in cases {
        server.refused_fill(&[(&format!("label={label}"), value)]).has(reason);
    }
    server.refused_fill(&[("text=Send", "x")]).has("not a field");
    assert_eq!(server.snapshot().text, page.text, "nothing was changed");
}

#[test]
fn each_field_has_its_own_result_and_a_failed_form_is_not_submitted() {
    let (site, server, _) = open(FORM);
    let fields = [("Name", "Ada"), ("Notes", "hi"), ("Due", "tomorrow"), ("Zip", "123")];
    let fields = fields.map(|(label, value)| json!({ "target": format!("label={label}"), "value": value }));
    let reply = server.refused("fill", json!({ "fields": fields, "submit": true }));
    reply.has(
        "Filled textbox \"Name\" [e] = \"Ada\"\nFilled textbox \"Notes\" [e] = \"hi\"\nField 3 failed: date \"Due\"",
    );
    reply.has("Filled textbox \"Zip\" [e] = \"123\"").has("1 of 4 fields failed, so the form was not submitted");
    assert!(!site.was_asked("/sent"));
}

#[test]
fn a_value_that_the_page_rejects_is_no_success_even_when_it_does_so_late() {
    let (_site, server, _) = open(
        "<input id=digits oninput=\"value = value.replace(/\\D/g, '')\"><input id=late oninput=\"setTimeout(() => value = '', 200)\">
        <input id=upper oninput='value = value.toUpperCase()'><input id=box type=checkbox onclick='return false'>",
    );
    server.refused_fill(&[("#digits", "abc1")]).has("did not keep the value: it held \"1\", and is now as it was");
    assert_eq!(server.js("digits.value"), "");
    server.refused_fill(&[("#late", "gone")]).has("it holds \"\"");
    server.refused_fill(&[("#box", "true")]).has("did not keep");
    server.fill(&[("#upper", "ab")]).has("= \"AB\"");
}

#[test]
fn the_page_hears_trusted_input_and_one_change_for_each_field() {
    let (site, server, _) = open(
        "<input id=a><input id=b value=old><button>Leave</button><script>
        oninput = e => log(`input ${e.target.id} ${e.isTrusted}`); onchange = e => log(`change ${e.target.id}=${e.target.value}`)</script>",
    );
    server.fill(&[("#a", "1"), ("#b", "")]);
    let heard = ["input a true", "change a=1", "input b true", "change b="];
    assert_eq!(site.log(), heard);
    server.click("button");
    assert_eq!(site.log(), heard);
}

#[test]
fn editors_styled_boxes_and_switches_are_filled() {
    let (_site, server, page) = open(
        "<div id=editor contenteditable aria-label=Body><b>old</b> text</div>
        <input id=box type=checkbox hidden><label for=box>Agree</label>
        <div id=sw role=switch aria-checked=false onclick=\"ariaChecked = ariaChecked == 'false'\">Dark</div>",
    );
    server.fill(&[(&page.find("Body"), "new\nlines"), (&page.find("checkbox \"Agree\""), "yes"), ("label=Dark", "on")]);
    assert_eq!(
        server.js("[editor.innerText.trimEnd(), box.checked, sw.ariaChecked]"),
        json!(["new\nlines", true, "true"])
    );
}

#[test]
fn a_select_that_depends_on_the_one_before_is_filled_in_the_same_call() {
    let (site, server, _) = open(
        "<select id=land onchange=\"fetch('/cities').then(r => r.text()).then(t => city.innerHTML = t)\"><option>Chile<option>Norway</select>
        <select id=city><option>Arica<option>Talca</select>",
    );
    site.answer("/cities", Answer::text("<option>Bergen<option>Oslo"));
    server.fill(&[("#land", "Norway"), ("#city", "Oslo")]).has("= \"Oslo\"");
}

#[test]
fn a_select_that_navigates_or_asks_is_reported() {
    let (site, server, _) = open(
        "<select id=jump onchange=\"location = '/next'\"><option>Here<option>There</select>
        <select id=ask onchange=\"confirm('Sure?')\"><option>No<option>Yes</select>",
    );
    site.page("/next", "Arrived");
    server.fill(&[("#ask", "Yes")]).has(&dialog("confirm", "Sure?"));
    server.call("dialog", json!({ "accept": true }));
    server.fill(&[("#jump", "There")]).has("\"There\"").has("Arrived");
}

#[test]
fn the_browsers_own_validation_is_reported() {
    let (site, server, _) =
        open("<form action=/sent><label>Email <input type=email required></label><button>Send</button></form>");
    server.click("text=Send").has("! The browser finds textbox \"Email\" [e] invalid: \"").has("ill out this field");
    assert!(!site.was_asked("/sent?"));
}

#[test]
fn a_hundred_failed_fields_still_fit_in_one_reply() {
    let options: String = (0..50).map(|number| format!("<option>{number} {}", "long ".repeat(30))).collect();
    let (_site, server, page) = open(&format!("<select aria-label=Pick>{options}</select>"));
    let pick = page.find("Pick");
    server.refused_fill(&[(pick.as_str(), "none"); 100]).fits(16_000).has("Field 100 failed");
}

#[test]
fn a_field_hears_of_the_focus_from_the_first_page_on() {
    let (site, server, _) = open_anew("<input id=a onfocus=log('in') onblur=log('out')><input id=b>");
    server.fill(&[("#a", "1"), ("#b", "2")]);
    assert_eq!(site.log(), ["in", "out"]);
}
