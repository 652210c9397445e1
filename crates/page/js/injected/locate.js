// Finds the elements that a locator means, and ranks them.

/** @typedef {protocol.Query} Locator */
/** How well text matches: 3 exactly, 2 but for case, 1 in part. @typedef {{el: El, fit: number}} Match */

/* exported locate */
var locate = (function () {
  var MAX_LISTED = 8;
  var MAX_NAMES = 400;
  /** The ARIA roles that cover more than the kind of their name. @type {Record<string, string>} */
  var ROLE_KINDS = {
    textbox: "textbox password", searchbox: "textbox combobox", combobox: "combobox select", listbox: "listbox select",
    spinbutton: "spinbutton number", checkbox: "checkbox switch", navigation: "nav", grid: "table", image: "img"
  };
  /** @type {Record<string, string>} */
  var TAG_ROLES = { tr: "row", td: "cell", th: "columnheader", li: "listitem", ul: "list", ol: "list", main: "main", form: "form" };

  /** @param {string} text @param {string} wanted */
  function fit(text, wanted) {
    if (text === wanted) return 3;
    var lower = text.toLowerCase();
    return lower === wanted.toLowerCase() ? 2 : lower.indexOf(wanted.toLowerCase()) >= 0 ? 1 : 0;
  }

  /** @param {El[]} elements @param {(el: El) => number | boolean} judge @returns {Match[]} */
  function judged(elements, judge) {
    return chunks.each(elements, function (el, found) {
      var verdict = Number(judge(el));
      if (verdict) found.push({ el: el, fit: verdict });
    });
  }

  /** @param {string[]} attributes @param {string} value */
  function byAttribute(attributes, value) {
    return judged(dom.query("[" + attributes.join("],[") + "]"), function (el) {
      for (var i = 0; i < attributes.length; i++) if (dom.attr(el, attributes[i]) === value) return true;
      return false;
    });
  }

  /** @param {string} value */
  function byClass(value) {
    var wanted = value.split(" ");
    return judged(dom.query("[class]"), function (el) {
      var has = util.squash(dom.attr(el, "class")).split(" ");
      for (var i = 0; i < wanted.length; i++) if (util.indexOf(has, wanted[i]) < 0) return false;
      return true;
    });
  }

  /** The control that this text is the face of, if there is one close by. @param {El} el */
  function lift(el) {
    for (var /** @type {El | null} */ node = el, up = 0; node && up < 5; node = dom.parent(node), up++) {
      var field = dom.tag(node) === "label" && dom.labelled(node);
      if (field && /^(checkbox|radio)$/.test(field.type) && dom.shown(field)) return field;
      if (kinds.control(node)) return node === el || kinds.isLeaf(node) ? node : el;
    }
    return el;
  }

  /** The innermost elements that hold the text, and the controls that are named by it. @param {string} wanted */
  function byText(wanted) {
    var root = dom.root();
    var needle = wanted.replace(/ /g, "").toLowerCase();
    /** @type {{found: Match[], seen: Store<Match>, queue: El[]}} */
    var job = chunks.keep(function () { return { found: [], seen: dom.store(), queue: root && has(root) ? [root] : [] }; });
    var found = job.found;
    var seen = job.seen;
    var queue = job.queue;
    /** @param {El} el @param {number} quality */
    function add(el, quality) {
      var earlier = seen.get(el);
      if (earlier) earlier.fit = Math.max(earlier.fit, quality);
      else if (quality) seen.set(el, found[found.length] = { el: el, fit: quality });
    }
    /** @param {El} el */
    function has(el) {
      var text = el.nodeType === 1 && !kinds.isUnread(dom.tag(el)) ? dom.text(el) : "";
      return text.replace(/[\s\u00a0\u00ad\u200b]+/g, "").toLowerCase().indexOf(needle) >= 0;
    }
    /** @param {El} el */
    function consider(el) {
      var drawn = dom.shownText(el);
      var shown = util.squash(drawn || (drawn === undefined || !dom.shown(el) ? dom.text(el) : ""));
      var quality = Math.max(fit(shown, wanted), shown.replace(/ /g, "").toLowerCase().indexOf(needle) >= 0 ? 1 : 0);
      if (!/^(option|textarea)$/.test(dom.tag(el))) add(lift(el), quality && Math.max(quality, fit(names.text(el), wanted)));
    }
    /** @param {El} host */
    function enterShadow(host) {
      for (var nodes = dom.children(host), j = 0; j < nodes.length; j++) {
        if (has(nodes[j])) queue.push(nodes[j]);
        else if (nodes[j].nodeType === 3) add(host, fit(util.squash(nodes[j].nodeValue), wanted));
      }
    }
    chunks.each(dom.query("*"), function (el) {
      if (el.shadowRoot) return enterShadow(el);
      if (!/^(input|img|area)$/.test(dom.tag(el)) && !dom.attr(el, "aria-label") && !dom.attr(el, "title")) return;
      var face = lift(el);
      var kind = kinds.control(face);
      if (kind && !kinds.isField(kind)) add(face, fit(names.of(face, kind), wanted));
    });
    chunks.each(queue, function (el) {
      var before = queue.length;
      var own = "";
      for (var child = /** @type {El} */ (el.firstChild); child; child = /** @type {El} */ (child.nextSibling)) {
        if (has(child)) queue.push(child);
        else if (child.nodeType === 3) own += child.nodeValue;
      }
      if (queue.length === before || fit(util.squash(own), wanted)) consider(el);
    });
    return found;
  }

  /** @param {Match[]} matches @param {string} wanted @returns {Match[]} */
  function inSameCase(matches, wanted) {
    return chunks.each(matches, function (match, found) {
      var words = util.squash(dom.text(match.el)) + " " + names.of(match.el, kinds.of(match.el));
      if (words.replace(/ /g, "").indexOf(wanted.replace(/\s/g, "")) >= 0) found.push(match);
    });
  }

  /** @param {string} selector @param {(kind: string, el: El) => boolean} accepts @param {string | undefined} name */
  function byName(selector, accepts, name) {
    var wanted = util.squash(name);
    return judged(dom.query(selector), function (el) {
      var kind = kinds.of(el);
      if (!accepts(kind, el) || name === undefined) return accepts(kind, el);
      if (kinds.isField(kind)) return fit(names.of(el, kind), wanted.replace(/[ :*]+$/, ""));
      return fit(names.of(el, kind), wanted) || (!!kinds.declared(el) && fit(names.text(el), wanted));
    });
  }

  /** What holds other things, by any word for it: its test id, id, role, tag or name. @param {string} value */
  function byRegion(value) {
    var holders = "nav,main,aside,header,footer,form,dialog,section,table,fieldset,[role],[id],[aria-label],[aria-labelledby]";
    return judged(dom.query(holders + ",[" + facts.TEST_IDS.join("],[") + "]"), function (el) {
      if (facts.testId(el) === value || dom.attr(el, "id") === value) return 5;
      if (kinds.role(el) === value || dom.tag(el) === value) return 4;
      return kinds.declared(el) ? 0 : fit(names.of(el, "region"), util.squash(value));
    });
  }

  /** @param {Locator} locator @returns {Match[]} */
  function search(locator) {
    var value = locator.value;
    var fields = "input,select,textarea,label,[role],[contenteditable]";
    switch (locator.by) {
      case "id": return byAttribute(["id"], value);
      case "name": return byAttribute(["name"], value);
      case "testid": return byAttribute(facts.TEST_IDS, value);
      case "region": return byRegion(value);
      case "class": return byClass(util.squash(value));
      case "text": return locator.cased ? inSameCase(byText(util.squash(value)), value) : byText(util.squash(value));
      case "link": return byName("a,area,[role]", function (kind) { return kind === "link"; }, value);
      case "label":
        return byName(fields + ",[aria-label]", function (kind, el) {
          return kinds.isField(kind) || !!dom.attr(el, "aria-label");
        }, value);
      case "role":
        var covered = util.oneOf(typeof ROLE_KINDS[value] === "string" ? ROLE_KINDS[value] : value);
        var narrow = /^(button|link)$/.test(value) || kinds.isField(value);
        return byName(narrow ? fields + ",a,area,button,summary" : "*", function (kind, el) {
          return covered(kind) || (kinds.role(el) || TAG_ROLES[dom.tag(el)]) === value;
        }, locator.name);
      case "tag": return judged(dom.query("*"), function (el) { return dom.tag(el).toLowerCase() === value.toLowerCase(); });
    }
    try {
      return judged(locator.by === "xpath" ? dom.xpath(value) : dom.query(value), function () { return true; });
    } catch (error) {
      throw error === chunks.PAUSE ? error : problem({ kind: "syntax", message: /** @type {Error} */ (error).message });
    }
  }

  /** The frames in this document, in page order. */
  function frames() {
    var found = [];
    for (var all = dom.query("iframe,frame"), i = 0; i < all.length; i++) {
      var box = dom.box(all[i]);
      var visible = kinds.visible(all[i]) && box.right > box.left && box.bottom > box.top;
      var aliases = [dom.attr(all[i], "name") || "", dom.attr(all[i], "id") || "", dom.attr(all[i], "title") || ""];
      found.push({ element: nodes.describe(all[i]), visible: visible, aliases: aliases, src: dom.attr(all[i], "src") || "" });
    }
    return found;
  }

  /** The best matches in this document: visible before hidden, exact before partial, controls before plain text.
   * @param {Asked<"find">} request @returns {Reply<"find">} */
  function find(request) {
    var matches = search(request.locator);
    var worded = /^(text|label)$/.test(request.locator.by);
    var best = chunks.keep(function () { return { rank: 0, all: /** @type {El[]} */ ([]) }; });
    chunks.each(matches, function (match) {
      var kind = worded ? kinds.control(match.el) : "";
      var apt = request.locator.by === "label" ? kinds.isField(kind) : !!kind;
      var rank = match.fit * 2 + (apt ? 1 : 0);
      if (rank + 100 < best.rank) return;
      if (kinds.visible(match.el)) rank += 100;
      if (rank > best.rank) best.all = [];
      if (rank >= best.rank) best.all.push(match.el);
      best.rank = Math.max(rank, best.rank);
    });
    var listed = [];
    for (var i = 0; i < best.all.length && i < MAX_LISTED; i++) listed.push(nodes.describe(best.all[i]));
    return { visible: best.rank > 100, rank: best.rank % 100, count: best.all.length, matches: listed, frames: frames() };
  }

  /** The visible controls, for an error that says what there is instead. */
  function controls() {
    return chunks.each(dom.query("*"), function (el, found, index) {
      if (index >= 20000 || found.length >= MAX_NAMES || !kinds.control(el) || !kinds.visible(el)) return;
      found.push({ element: nodes.describe(el), aliases: [dom.attr(el, "id") || "", dom.attr(el, "name") || ""] });
    });
  }

  return { find: find, frames: frames, controls: controls };
})();
