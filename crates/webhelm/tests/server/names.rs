//! Names: the accessible one, as Chromium computes it too, and what stands in where there is none.

use serde_json::json;

use crate::harness::*;

/// One sample for each step of the specifications. What is to be named has the id `it`.
const SAMPLES: &[(&str, &str)] = &[
    ("<button id=it aria-labelledby='a b none'>x</button><i id=b>two</i><i id=a>one</i>", "one two"),
    ("<button id=it aria-labelledby='it a' aria-label=Delete></button><i id=a>notes.txt</i>", "Delete notes.txt"),
    ("<button id=it aria-labelledby=a></button><p id=a hidden>all <i style=display:none>of</i> it", "all of it"),
    ("<button id=it aria-labelledby=a></button><p id=a>some <i hidden>of</i> <i aria-hidden=true>this</i>", "some"),
    ("<button id=it aria-labelledby=a></button><i id=a aria-labelledby=b>near</i><i id=b>far</i>", "near"),
    ("<button id=it aria-labelledby=a aria-label=Label>x</button><i id=a></i>", "Label"),
    ("<button id=it aria-label=' '>Content</button>", "Content"),
    ("<label for=it>First</label><input id=it><label for=it>second</label>", "First second"),
    ("<label for=it>Outer</label><button id=it>Inner</button>", "Outer"),
    ("<label><input id=it type=checkbox> Ring <input value=3 aria-label=count> times</label>", "Ring 3 times"),
    (
        "<label><input id=it type=checkbox> Ring <select><option>once<option selected>twice</select> daily</label>",
        "Ring twice daily",
    ),
    (
        "<label><input id=it type=checkbox> At <i role=slider aria-valuenow=3 aria-valuetext=half></i> volume</label>",
        "At half volume",
    ),
    ("<label>Country <select id=it><option>Peru</select></label>", "Country"),
    ("<input id=it title=Title placeholder=Hint>", "Title"),
    ("<input id=it placeholder=Hint>", "Hint"),
    ("<input id=it type=image alt=Go>", "Go"),
    ("<input id=it type=reset>", "Reset"),
    ("<a id=it href=/ title=Title><img alt=Home></a>", "Home"),
    ("<a id=it href=/ title=Title>Words</a>", "Words"),
    ("<a id=it href=/><img title=Logo src=x></a>", "Logo"),
    ("<a id=it href=/><svg width=9 height=9><title>Print</title></svg></a>", "Print"),
    ("<a id=it href=/>one <i aria-label=two>x</i> <i aria-labelledby=a>y</i></a><i id=a>three</i>", "one two three"),
    (
        "<button id=it>in<b>line</b><div>block</div><i style=display:inline-block>box</i>end</button>",
        "inline block box end",
    ),
    (
        "<button id=it>Seen <i style=visibility:hidden>not <b style=visibility:visible>again</b></i></button>",
        "Seen again",
    ),
    (
        "<style>#it::before{content:'Go '}#it::after{content:attr(data-n)}</style><button id=it data-n=7>to</button>",
        "Go to7",
    ),
    ("<style>#it::before{content:'x' / 'Remove'}</style><button id=it>item</button>", "Remove item"),
    ("<div role=tree><div id=it role=treeitem>Yard<div role=group><div role=treeitem>Gate</div></div></div>", "Yard"),
    ("<div id=it role=button aria-owns=a>Own</div><div id=a>too</div>", "Own too"),
    ("<fieldset id=it><legend>Size <img alt=chart></legend><input></fieldset>", "Size chart"),
    (
        "<div id=it role=button><b>slotted</b></div><script>it.attachShadow({ mode: 'open' }).innerHTML = 'a <slot></slot> word'</script>",
        "a slotted word",
    ),
];

#[test]
fn names_are_as_the_specification_and_chromium_have_them() {
    let (site, server) =
        (Site::start(), Server::with(&["--browser-arg=--enable-blink-features=ComputedAccessibilityInfo"]));
    let mut wrong = Vec::new();
    for (html, name) in SAMPLES {
        site.page("/", html);
        let page = server.go(&site.url("/")).plain();
        let theirs = server.js("it.computedName.trim().replace(/\\s+/g, ' ')");
        if theirs != *name || !page.contains(&format!(" \"{name}\"")) {
            wrong.push(format!("{html}\nChromium: {theirs}\n{page}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_name_has_no_secret_and_its_ref_outlives_a_value_in_it() {
    let (site, server, page) = open(
        "<p><label><input type=checkbox onclick=log(1)> Ring <input id=n value=3 aria-label=Count> times</label>
        <p><label><input type=checkbox> Use <input type=password value=hunter22></label>",
    );
    let ring = page.lacks("hunter22").find("checkbox \"Ring 3 times\"");
    server.fill(&[("#n", "5")]);
    server.click(&ring);
    assert_eq!(site.log(), ["1"]);
}

#[test]
fn no_name_is_better_than_a_wrong_one() {
    let (_site, server, page) = open(
        "<p><a href=/><img alt=Home width=9 height=9> Home</a><p><button class='btn outline-danger'></button><p><button class='btn btn-delete'></button>
        <form><input type=checkbox id=el-id-4916-61></form><form><input name=':r1:'></form><form><h4>Billing</h4><input></form>
        <form><span onclick=;>Look up</span><input></form><form><input type=checkbox> Gift <input></form>
        <form><b id=l>Town</b><input><input aria-labelledby=l></form><form>Room: <input title='Three figures'></form><form><input name='ctl00$Main$Street'></form>",
    );
    page.has_lines(&[
        "link \"Home\" [e]",
        "button \"\" [e]",
        "button \"delete\" [e]",
        "checkbox \"\" [e]",
        "textbox \"\" [e]",
    ]);
    page.has_lines(&[
        "heading \"Billing\"",
        "textbox \"\" [e]",
        "clickable \"Look up\" [e]",
        "textbox \"\" [e]",
        "checkbox \"Gift\" [e]",
    ]);
    assert_eq!(page.has("textbox \"Street\"").plain().matches("textbox \"\"").count(), 5);
    server
        .call("fill", json!({ "fields": [{ "target": "label=Room", "value": "101" }] }))
        .has("textbox \"Three figures\"");
}

#[test]
fn a_line_shows_on_which_side_its_captions_stand() {
    let (_site, _server, page) = open(
        "<p>Yes <input type=radio name=a checked> No <input type=radio name=a><p>Size: <input type=radio name=b checked> S <input type=radio name=b> M
        <p><input value=ann><label>User</label><input value=Oslo><label>City</label><p>Weight <input> kg <input>",
    );
    page.has("radio \"Yes\"")
        .has_lines(&["radio \"Yes\" [e] checked", "radio \"No\" [e]"])
        .has_lines(&["radio \"S\" [e] checked"]);
    page.has_lines(&["textbox \"User\" [e] = \"ann\""])
        .has_lines(&["textbox \"City\" [e] = \"Oslo\""])
        .lacks("textbox \"kg\"");
}
