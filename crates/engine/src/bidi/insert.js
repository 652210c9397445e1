// Puts text in place of the selection. BiDi has no command for that, and this fires the same trusted `input` event.

/* exported insert */
/** @param {string} text */
function insert(text) {
  document.execCommand("insertText", false, text);
}
