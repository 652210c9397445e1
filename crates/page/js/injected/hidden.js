// Knows which fields hold what the agent must not see, and keeps that out of pictures.

/* exported hidden */
var hidden = (function () {
  var REMEMBERED = 50;
  var SHORTEST = 4;
  var NAMED = /(passw(or)?d|passphrase|pwd)[-_]?(\d*|input|field|confirm(ation)?)\]?$/i;
  var LABELLED = /^((your|new|old|current|confirm|repeat|enter) )*(password|passphrase)[ :*]*(\([a-z ]*\))?[ :*]*$/i;

  /** A "show password" toggle changes the type; the value stays a secret. @type {Store<boolean>} */
  var marked = dom.store();
  /** Another kind of toggle copies the value into a plain field. @type {string[]} */
  var sighted = [];
  /** What to say of a field that was given one of the user's secrets. @type {Store<string>} */
  var standIns = dom.store();
  /** @type {{el: El, css: string}[]} */
  var veiled = [];
  var veils = 0;

  /** For a field that was toggled before we came. @param {El} el */
  function saysPassword(el) {
    if (NAMED.test(el.name) || NAMED.test(dom.attr(el, "id") || "")) return true;
    // Many plain fields say "new-password", to keep the browser's suggestions away.
    var completion = dom.attr(el, "autocomplete") || "";
    if (/current-password/.test(completion) || (/new-password/.test(completion) && /pass|pwd/i.test(el.name + el.id))) return true;
    var label = dom.labels(el)[0];
    return LABELLED.test(util.squash(dom.attr(el, "aria-label") || (label ? dom.text(label) : dom.attr(el, "placeholder"))));
  }

  /** @param {El} el */
  function isPassword(el) {
    if (dom.tag(el) !== "input") return false;
    var masking = /** @type {any} */ (dom.style(el)).webkitTextSecurity;
    if (el.type === "password" || (masking && masking !== "none")) marked.set(el, true);
    else if (el.type === "text" && (util.indexOf(sighted, el.value) >= 0 || saysPassword(el))) marked.set(el, true);
    return !!marked.get(el);
  }

  /** What this document's password fields hold, and have held. */
  function passwords() {
    for (var all = dom.query("input"), i = 0; i < all.length; i++) {
      var value = all[i].value;
      if (isPassword(all[i]) && value.length >= SHORTEST && util.indexOf(sighted, value) < 0) sighted.push(value);
    }
    sighted = sighted.slice(-REMEMBERED);
    return sighted;
  }

  /** @param {El} el */
  function addVeil(el) {
    veiled.push({ el: el, css: el.style.cssText });
    // Unlike `visibility`, these leave the focus where it is.
    el.style.cssText += ";transition:none!important;opacity:0!important;filter:alpha(opacity=0)";
  }

  /** @param {string} text @param {string[]} pieces */
  function hasAny(text, pieces) {
    var plain = util.squash(text).toLowerCase();
    for (var i = 0; i < pieces.length; i++) if (plain.indexOf(util.squash(pieces[i]).toLowerCase()) >= 0) return true;
    return false;
  }

  /** Whether `el` is the innermost element that has one of the pieces. @param {El} el @param {string[]} pieces */
  function shows(el, pieces) {
    if (/^(input|textarea)$/.test(dom.tag(el))) return hasAny(el.value, pieces);
    if (kinds.isUnread(dom.tag(el)) || !hasAny(dom.text(el), pieces)) return false;
    var own = "";
    for (var all = dom.children(el), i = 0; i < all.length; i++) {
      var text = all[i].nodeType === 1 ? dom.text(all[i]) : all[i].nodeValue || "";
      if (all[i].nodeType === 3 || !hasAny(text, pieces)) own += text;
    }
    return hasAny(own, pieces);
  }

  function unveil() {
    for (var last = veiled.pop(); last; last = veiled.pop()) last.el.style.cssText = last.css;
    return ++veils;
  }

  /** Blanks the frames, the fields that show a secret, and whatever has one of the pieces of text. Says how many.
   * @param {Asked<"veil">} request After `ms`, it undoes itself.
   * @returns {Reply<"veil">} */
  function veil(request) {
    var mine = unveil();
    var all = request.pieces.length ? dom.query("*") : request.fields ? dom.query("input,textarea,[contenteditable]") : [];
    for (var i = 0; i < all.length; i++) {
      var el = all[i];
      var secret = (el.value && (isPassword(el) || codes.takes(el))) || standIns.get(el) || (request.pieces.length && shows(el, request.pieces));
      if (secret && el.type !== "password" && el.style && dom.shown(el)) addVeil(el);
    }
    for (i = 0; i < request.frames.length; i++) addVeil(nodes.any(request.frames[i]));
    if (veiled.length) setTimeout(function () { return veils === mine && unveil(); }, request.ms);
    return veiled.length;
  }

  return {
    isPassword: isPassword, passwords: passwords, veil: veil, unveil: unveil,
    /** What to say in place of a field's value, if it has a secret or a code. @param {El} el */
    standIn: function (el) { return standIns.get(el) || (el.value && codes.takes(el) ? "(masked)" : ""); },
    /** @param {Asked<"conceal">} request @returns {Reply<"conceal">} */
    conceal: function (request) {
      standIns.set(nodes.any(request.node), request.stand_in);
      return true;
    }
  };
})();
