// Ends the script that the proxy puts into a page. It takes that script out again, so that the DOM is as its author
// wrote it, and passes it on to blank frames, which no request brings.
(function () {
  var script = /** @type {HTMLScriptElement} */ (document.currentScript);
  script.remove();
  // The driver moves the focus from frame to frame as it looks into them, which would close the page's menus.
  /** @param {Event} event */
  function hush(event) {
    if (event.target === window) event.stopImmediatePropagation();
  }
  window.addEventListener("blur", hush, true);
  window.addEventListener("focus", hush, true);
  // A blank frame loads as it is inserted, before its parent can write into it.
  document.addEventListener("load", function (event) {
    var inner = /** @type {HTMLIFrameElement} */ (event.target).contentDocument;
    if (!inner || inner.URL !== "about:blank" || !inner.head) return;
    var copy = inner.createElement("script");
    copy.nonce = script.nonce;
    try {
      copy.text = script.text;
      inner.head.appendChild(copy);
    } catch {
      // The page allows only its own scripts there, so ours come later.
    }
  }, true);
})();
