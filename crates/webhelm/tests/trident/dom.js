// The stand-in's second part: IE's own ways to read a document.

/* global trident */
(() => {
  const own = (owner, name, until, read) => trident.change(owner, name, until, read);
  const counted = (value) => (trident.work++, value);

  Object.defineProperty(Document.prototype, "documentMode", { get: trident.mode });
  Object.defineProperty(Navigator.prototype, "userAgent", { get: () => "Mozilla/5.0 (Trident/7.0; a stand-in; rv:11.0) like Gecko" });

  const ratio = devicePixelRatio;
  Object.defineProperties(Screen.prototype, { deviceXDPI: { value: 96 * ratio }, logicalXDPI: { value: 96 } });
  if (trident.focusRefused) Document.prototype.hasFocus = () => false;

  // IE's own members are those of HTML elements.
  for (const name of "uniqueNumber sourceIndex currentStyle innerHTML outerHTML children classList parentElement contains".split(" ")) {
    Object.defineProperty(SVGElement.prototype, name, {
      get() { return trident.old() ? undefined : Reflect.get(Element.prototype, name, this); },
      set(value) { Reflect.set(Element.prototype, name, value, this); },
    });
  }

  const numbers = new WeakMap();
  let last = 0;
  own(Element.prototype, "uniqueNumber", Infinity, (el) => numbers.get(el) ?? (numbers.set(el, ++last), last));
  own(Node.prototype, "nodeName", Infinity, (node, usual) => counted(node.nodeType === 1 ? usual().toUpperCase() : usual()));

  let indexes;
  const changes = new MutationObserver(() => (indexes = undefined));
  changes.observe(document, { subtree: true, childList: true });
  own(Element.prototype, "sourceIndex", Infinity, (el) => {
    if (changes.takeRecords().length || !indexes) indexes = new Map([...document.querySelectorAll("*")].map((each, index) => [each, index]));
    return indexes.get(el);
  });

  own(Element.prototype, "currentStyle", Infinity, (el) => {
    if (!el.isConnected) return null;
    const style = getComputedStyle(el);
    const inherits = !el.parentElement || getComputedStyle(el.parentElement).visibility === style.visibility;
    const plain = el.type === "hidden" ? "inline" : trident.mode() < 8 && /^(table|list-item|flex|grid)/.test(style.display) ? "block" : style.display;
    const { position, overflowX, overflowY, backgroundImage, paddingLeft, paddingTop, left, backgroundColor, color } = style;
    return counted({
      position, overflowX, overflowY, backgroundImage, paddingLeft, paddingTop, left, backgroundColor, color,
      display: plain, styleFloat: style.float,
      visibility: inherits && style.visibility === "visible" ? "inherit" : style.visibility,
      cursor: style.cursor === "pointer" ? "hand" : style.cursor, whiteSpace: el.localName === "pre" ? "normal" : style.whiteSpace,
    });
  });

  // Up to mode 7, attributes and properties are one.
  const ALWAYS_THERE = /^(id|title|name|alt|value|label|href|src|usemap|tabindex|maxlength|contenteditable|disabled|on\w+)$/;
  trident.replace(Element.prototype, "getAttribute", 8, function (real, name, flag) {
    trident.work++;
    if (/^(class|for)$/.test(name)) return null;
    if (name === "className") return this.className;
    if (name === "style") return this.style;
    if (/^on/.test(name)) return real(name) && function anonymous() {};
    if (/^(href|src|value)$/.test(name) && flag !== 2 && typeof this[name] === "string") return this[name];
    return real(name) ?? (ALWAYS_THERE.test(name) ? "" : null);
  });
  trident.replace(Element.prototype, "getAttributeNode", 8, function (real, name) {
    const node = counted(real(name));
    if (!node || (name === "value" && this.localName === "input")) return ALWAYS_THERE.test(name) ? { specified: false, nodeValue: "" } : null;
    return { specified: true, nodeValue: name === "style" ? null : /^(disabled|checked|readonly|multiple)$/.test(name) || node.value };
  });
  own(Element.prototype, "attributes", 8, (el, usual) => [{ name: "dataSrc", nodeName: "dataSrc", specified: false }, ...usual()]);
  own(HTMLOptionElement.prototype, "value", 8, (el) => el.getAttribute("value") ?? "");
  trident.replace(Document.prototype, "getElementById", 8, (real, id) => document.getElementsByName(id)[0] ?? real(id));
  for (const kind of [HTMLInputElement, HTMLTextAreaElement]) own(kind.prototype, "maxLength", 10, (el, usual) => (usual() < 0 ? 2147483647 : usual()));
  own(HTMLTextAreaElement.prototype, "value", 9, (el, usual) => usual().replace(/\n/g, "\r\n"));
  own(HTMLElement.prototype, "isContentEditable", Infinity, (el, usual) => usual() || el.matches("textarea,input:read-write"));

  // Chromium's fields for email and numbers have no caret for scripts, and IE's have.
  const selected = new WeakSet();
  trident.replace(HTMLInputElement.prototype, "select", Infinity, function (real) {
    return (selected.add(this), real());
  });
  own(HTMLInputElement.prototype, "selectionStart", Infinity, (el, usual) => usual() ?? (selected.has(el) ? 0 : el.value.length));
  own(HTMLInputElement.prototype, "selectionEnd", Infinity, (el, usual) => usual() ?? el.value.length);
  trident.replace(HTMLInputElement.prototype, "setSelectionRange", Infinity, function (real, ...range) {
    return this.selectionStart === null ? selected.delete(this) : real(...range);
  });

  // In quirks mode, the body is the window.
  for (const [name, whole] of [["offsetWidth", () => innerWidth], ["offsetHeight", () => innerHeight]]) {
    own(HTMLElement.prototype, name, 7, (el, usual) => (el === document.body && document.compatMode === "BackCompat" ? whole() : usual()));
  }

  // chromedriver marks each frame that it enters, which IE's driver does not.
  own(Element.prototype, "innerHTML", Infinity, (el, usual) => usual().replace(/ cd_frame_id_="\w+"/g, ""));

  // It has hidden text too.
  const BLOCKS = /^(p|div|br|tr|li|h\d|ul|ol|table|form|pre)$/;
  const text = (node) => {
    if (node.nodeType === 3) return node.data.replace(/[ \n\t]+/g, " ");
    if (node.nodeType !== 1 || /^(script|style)$/.test(node.localName)) return "";
    return (BLOCKS.test(node.localName) ? "\r\n" : "") + Array.from(node.childNodes, text).join("");
  };
  own(HTMLElement.prototype, "innerText", Infinity, (el) => text(el).replace(/^[\r\n]+/, "").replace(/(\r\n)+/g, "\r\n"));

  /** A text range knows only what our scripts ask of one. */
  function textRange(el, page) {
    const field = el.matches("input,textarea");
    let [start, end, all, ended] = [el.selectionStart ?? 0, el.selectionEnd ?? 0, false, false];
    const modern = (work) => (...args) => trident.modern(() => work(...args));
    const put = modern((value) => {
      if (!field) return page.execCommand(value ? "insertText" : "delete", false, value);
      if (el.selectionStart === null) return (el.value = value);
      el.setRangeText(value, start, end);
      end = start + value.length;
    });
    return {
      whole() {
        [start, end, all] = [0, field ? el.value.length : 0, true];
        return this;
      },
      parentElement: () => el,
      moveToElementText: (other) => (el = other),
      moveStart: (unit, by) => (start = Math.max(0, start + by)),
      moveEnd: (unit, by) => (end += by),
      collapse: () => ([start, ended] = [end, true]),
      select: modern(() => {
        // A field for email has no caret to set, but a new value puts that at its end.
        if (field && el.selectionStart === null) return ["", el.value].forEach((value) => (el.value = value));
        if (field) return el.setSelectionRange(start, end);
        if (all) page.getSelection().selectAllChildren(el);
        if (all && ended) page.getSelection().collapseToEnd();
      }),
      get text() {
        return field ? el.value.slice(start, end) : trident.modern(() => String(page.getSelection()));
      },
      set text(value) {
        put(value);
      },
    };
  }
  const selection = (page) => ({ createRange: () => trident.modern(() => textRange(page.activeElement, page)) });
  own(Document.prototype, "selection", 11, selection);
  trident.replace(HTMLElement.prototype, "createTextRange", 11, function () {
    return textRange(this, this.ownerDocument).whole();
  });
})();
