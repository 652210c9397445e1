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

  /** @param {El} node */
  function touch(node) {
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
      if (message && kinds.isSecret(refused[i])) message = "It is not valid.";
      if (message) complaints.push({ field: nodes.describe(refused[i]), message: message });
    }
    var seen = { touched: touched, complaints: complaints };
    stop = null;
    touched = [];
    refused = [];
    return seen;
  }

  return { start: start, touch: touch, take: take };
})();
