// Knows which fields take a one-time code, or a card's security code.

/* exported codes */
var codes = (function () {
  var SAID = new RegExp("(^|[^a-z])(t?otp|2fa|mfa|cv[vc]2?|passcode|two.?(factor|step))([^a-z]|code|token|$)|" +
    "(one.?time|verification|security|authenticat(ion|or)|sms|log.?in|sign.?in|recovery|backup|digit).?(code|pin|token|password)|" +
    "(einmal|best\u00e4tigungs|sicherheits)code|c[o\u00f3]d(e|igo) de (v[e\u00e9]rifica|s[e\u00e9][cg]uri)", "i");
  /** These say it only together with the words around them. */
  var BARE = /^((enter|your|the) )*(code|token)[ :*]*$/i;

  /** The row of boxes that a field is in, where each takes one character and no words stand between. @param {El} el */
  function boxes(el) {
    var holder = el.maxLength === 1 && dom.parent(el);
    for (var depth = 0; holder && depth < 3; holder = dom.parent(holder), depth++) {
      var row = [];
      for (var all = dom.byTag(holder, "input"), i = 0; i < all.length && i < 20; i++) if (all[i].maxLength === 1) row.push(all[i]);
      if (row.length >= 4) return row.length <= 10 && dom.tag(holder) !== "tr" && !worded(row) ? row : [];
    }
    return [];
  }

  /** Whether words stand between the first two boxes, or in either's wrapper. @param {El[]} row */
  function worded(row) {
    var node = row[0];
    for (var up = dom.parent(node); up && !dom.contains(up, row[1]); up = dom.parent(node)) node = up;
    for (var /** @type {any} */ next = node; next && !(next.nodeType === 1 && dom.contains(next, row[1])); next = next.nextSibling) {
      if (util.speaks(next.nodeType === 1 ? dom.text(next) : next.nodeValue || "")) return true;
    }
    return false;
  }

  /** @param {El} el */
  function takes(el) {
    if (dom.tag(el) !== "input" || !/^(text|tel|number)$/.test(el.type)) return false;
    if (/one-time-code|cc-csc/.test(dom.attr(el, "autocomplete") || "") || boxes(el).length) return true;
    var label = dom.labels(el)[0];
    var said = [el.name, dom.attr(el, "id"), dom.attr(el, "aria-label"), dom.attr(el, "placeholder"), label && dom.text(label)];
    for (var i = 0, bare = false; i < said.length; i++) {
      var words = util.squash(said[i] || "");
      if (SAID.test(words) && !/phone|number|e-?mail|name|issuer/i.test(words)) return true;
      bare = bare || BARE.test(words);
    }
    if (!bare) return false;
    var around = util.squash(dom.shownText(dom.parent(el.form || el) || el) || "");
    return SAID.test(document.title) || (around.length < 1000 && SAID.test(around));
  }

  return {
    takes: takes,
    /** @param {El} el */
    isFirstBox: function (el) { return boxes(el)[0] === el; }
  };
})();
