// Notes what an action touches, so that the next snapshot shows it even on a page that does not fit.

/* exported changes */
var changes = (function () {
  var MAX_NODES = 60;
  var MAX_COMPLAINTS = 5;
  /** @type {El[]} */
  var touched = [];
  /** @type {El[]} */
  var refused = [];
  /** @type {(() => void) | null} */
  var stop = null;
  /** @type {Store<boolean>} */
  var unseen = dom.store();
  /** @type {Store<number>} */
  var anchors = dom.store();
  var lastAnchor = 0;
  var restyled = false;
  /** @type {El[]} */
  var shown = [];

  /** @param {El} node @param {string | null} [attribute] */
  function touch(node, attribute) {
    restyled = restyled || attribute === "style";
    var el = node.nodeType === 1 ? node : dom.parent(node);
    if (!el || el === document.body || el === document.documentElement || util.indexOf(touched, el) >= 0) return;
    if (touched.length < MAX_NODES) touched.push(el);
  }

  /** The browser's own validation shows a bubble that is not in the DOM. @param {Event} event */
  function invalid(event) {
    var el = dom.target(event);
    if (stop && refused.length < MAX_COMPLAINTS && util.indexOf(refused, el) < 0) refused.push(el);
  }

  function start() {
    dom.listen("invalid", invalid);
    stop = stop || dom.observe(touch);
  }

  /** Ends the watch, and returns what it saw. */
  function take() {
    if (stop) stop();
    var complaints = [];
    for (var i = 0; i < refused.length; i++) {
      var message = refused[i].validationMessage;
      // The message may quote the value.
      if (message && (hidden.isPassword(refused[i]) || hidden.standIn(refused[i]))) message = "It is not valid.";
      if (message) complaints.push({ field: nodes.describe(refused[i]), message: message });
    }
    var seen = { touched: touched, complaints: complaints, restyled: restyled };
    restyled = false;
    stop = null;
    touched = [];
    refused = [];
    return seen;
  }

  /** Whether an element that the last walk found hidden now shows. A style sheet can do that without any mutation.
   * @param {El} el @param {boolean} shows */
  function appeared(el, shows) {
    var was = !!unseen.get(el);
    if (was === shows) unseen.set(el, !shows);
    return was && shows;
  }

  /** A lasting number for the element that a line starts in. @param {El} el */
  function anchor(el) {
    if (!anchors.get(el)) anchors.set(el, ++lastAnchor);
    return /** @type {number} */ (anchors.get(el));
  }

  /** The anchors of the last snapshot's lines that have left the page, rather than just its budget.
   * @param {El[]} now The elements that this snapshot's lines start in. */
  function vanished(now) {
    var gone = [];
    for (var i = 0; i < shown.length; i++) {
      if (util.indexOf(now, shown[i]) < 0 && !(dom.connected(shown[i]) && kinds.visible(shown[i]))) gone.push(anchor(shown[i]));
    }
    shown = now;
    return gone;
  }

  return { start: start, touch: touch, take: take, appeared: appeared, anchor: anchor, vanished: vanished };
})();
