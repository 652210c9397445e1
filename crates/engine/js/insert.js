// Puts text in place of the selection, for protocols that have no command for that. Its `input` event is trusted.

/* exported insert */
/** @param {string} text */
function insert(text) {
  document.execCommand("insertText", false, text);
}
