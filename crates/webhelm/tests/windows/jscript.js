// Runs in Wine's JScript, which has ES3 and no DOM. Before it stands `scripts`: what webhelm has sent to a driver.

/* global scripts, WScript */
var count = 0;

function element(name, attributes, children) {
  var el = {
    nodeType: 1, nodeName: name, innerText: "", innerHTML: "", uniqueNumber: ++count, style: {}, childNodes: children, className: "",
    currentStyle: { display: "block", visibility: "inherit", cursor: "auto", overflow: "visible" },
    clientWidth: 800, clientHeight: 600, attachEvent: nothing, detachEvent: nothing,
    getAttribute: function () { return null; },
    getAttributeNode: function (key) { return key in attributes ? { specified: true, nodeValue: attributes[key] } : null; },
    getBoundingClientRect: function () { return { left: 0, top: 0, right: 100, bottom: 20 }; },
    getElementsByTagName: function (tag) { return under(el, tag.toUpperCase(), []); }
  };
  for (var i = 0; i < children.length; i++) {
    if (typeof children[i] === "string") children[i] = { nodeType: 3, nodeValue: children[i], innerText: children[i] };
    children[i].parentNode = el;
    if (i) (children[i].previousSibling = children[i - 1]).nextSibling = children[i];
    el.innerText += children[i].innerText;
  }
  el.firstChild = children[0];
  el.lastChild = children[children.length - 1];
  return el;
}

function under(el, tag, found) {
  for (var node = el.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === 1 && (tag === "*" || node.nodeName === tag)) found.push(node);
    under(node, tag, found);
  }
  return found;
}

function nothing() {}

var body = element("BODY", {}, [
  element("H1", {}, ["Claims"]),
  element("P", { "class": "note big" }, ["Say \"hi\" \u00e9"]),
  element("DIV", { onclick: "save()" }, ["Save"])
]);
var document = element("#document", {}, [element("HTML", {}, [body])]);
document.nodeType = 9;
document.body = body;
document.documentElement = document.firstChild;
document.documentMode = 5;
document.title = "Desk";
document.hasFocus = function () { return true; };
document.createElement = function (name) { return element(name, {}, []); };
var everything = under(document, "*", []);
for (var n = 0; n < everything.length; n++) everything[n].sourceIndex = n;

var location = { href: "http://app.example/" };
var screen = { deviceXDPI: 96, logicalXDPI: 96 };
var navigator = { userAgent: "JScript" };
var window = { document: document, attachEvent: nothing, detachEvent: nothing };
window.parent = window;
function setTimeout() { return ++count; }

// An uncaught error would end this without a word.
try {
  for (n = 0; n < scripts.length; n++) {
    var meantForHere = scripts[n].replace("\"top\":false", "\"top\":true").replace(/"within":"\w+"/, "\"within\":null");
    var report = new Function(meantForHere).call(window, "none-0");
    if (/"error":|fault/.test(report)) WScript.Echo("FAILED " + report);
  }
  var requests = [
    { op: "snapshot", pauses: true, budget: 1000, skip: 0, ranked: true },
    { op: "read", pauses: true, format: "text" },
    { op: "find", pauses: true, locator: { row: null, by: "css", value: "body > h1 + p.big:nth-child(2n)" } },
    { op: "find", pauses: true, locator: { row: null, by: "xpath", value: "//*[starts-with(text(), 'Sa') and not(@class)][last()]" } }
  ];
  for (n = 0; n < requests.length; n++) WScript.Echo(window.__webhelm(requests[n]).replace(/\u00e9/g, "e'"));
  WScript.Echo("installed: " + [typeof window.__webhelmPageEvents, typeof window.__webhelmHooks, typeof window.__webhelmSyntheticInput].join(" "));
} catch (error) {
  WScript.Echo("THREW at " + n + ": " + error.message + " (" + error.number + ")");
}
