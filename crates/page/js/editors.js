// The adapters for code editors and terminals. These draw only the lines in view, and change text that is typed into them.
//
// The injected script knows them by their classes. `read` and `write` run in the hooks, since only the page's own world has
// an editor's object.

/**
 * @typedef {object} Adapter
 * @property {string} root The class of its outermost element.
 * @property {string} line The class of each line that it draws.
 * @property {RegExp} input The classes of what takes the keys, if that is no textarea.
 * @property {RegExp} extras The classes of the parts that a person works with besides the text, such as a search bar.
 * @property {RegExp} [passing] The part of its name that changes.
 * @property {(root: any, input: any, thorough: boolean) => string | null} read Null if the whole cannot be had. Only with
 *   `thorough` may it use the selection.
 * @property {((root: any, input: any, text: string) => boolean) | null} write False if it is read-only. A terminal has none.
 */

/** @param {any} input @param {string} key @param {number} keyCode @param {boolean} [shiftKey] Else it is a shortcut. */
function press(input, key, keyCode, shiftKey) {
  const mac = /Mac/.test(navigator.userAgent);
  const init = { key, keyCode, shiftKey, ctrlKey: !shiftKey && !mac, metaKey: !shiftKey && mac, bubbles: true, cancelable: true };
  input.dispatchEvent(new KeyboardEvent("keydown", init));
  input.dispatchEvent(new KeyboardEvent("keyup", init));
}

/** Copies or pastes without the system's clipboard. @param {any} input @param {"copy" | "paste"} name @param {string} [text] */
function transfer(input, name, text) {
  const event = new ClipboardEvent(name, { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
  const data = /** @type {DataTransfer} */ (event.clipboardData);
  if (text !== undefined) data.setData("text/plain", text);
  input.dispatchEvent(event);
  return event.defaultPrevented ? data.getData("text/plain") : null;
}

/** @param {any} input */
function codeMirror6(input) {
  const node = input.cmTile || input.cmView;
  return node && (node.view || (node.root || node.rootView).view);
}

/** A page that bundles Monaco does not publish it. @param {any} root */
function monaco(root) {
  const library = /** @type {any} */ (window).monaco;
  for (let all = library && library.editor.getEditors ? library.editor.getEditors() : [], i = 0; i < all.length; i++) {
    if (all[i].getDomNode() === root) return all[i];
  }
  return null;
}

/** @param {any} input */
function copyAllOfMonaco(input) {
  const focused = /** @type {any} */ (document.activeElement);
  input.focus({ preventScroll: true });
  press(input, "a", 65);
  const text = transfer(input, "copy");
  // This takes back a move of the cursor, and no edit.
  press(input, "u", 85);
  if (focused !== input) input.blur();
  if (focused) focused.focus({ preventScroll: true });
  // With nothing to select, it copies the line that the cursor is in.
  return text !== null && /^\r?\n$/.test(text) ? "" : text;
}

/** Selects from the top of the scrollback to its end, as a person would. @param {any} root @param {any} input */
function copyAllOfTerminal(root, input) {
  const screen = root.getElementsByClassName("xterm-screen")[0];
  // Its program would get the clicks.
  if (!screen || /enable-mouse-events/.test(root.className)) return null;
  const box = screen.getBoundingClientRect();
  /** @param {number} clientX @param {number} clientY @param {boolean} shiftKey */
  function click(clientX, clientY, shiftKey) {
    const init = { clientX, clientY, shiftKey, detail: 1, bubbles: true, cancelable: true };
    screen.dispatchEvent(new MouseEvent("mousedown", init));
    screen.dispatchEvent(new MouseEvent("mouseup", init));
  }
  for (let page = 0; page < 2000; page++) press(input, "PageUp", 33, true);
  click(box.left + 1, box.top + 1, false);
  for (let page = 0; page < 2000; page++) press(input, "PageDown", 34, true);
  click(box.right - 1, box.bottom - 1, true);
  const text = transfer(input, "copy");
  click(box.left + 1, box.top + 1, false);
  return text && text.replace(/\s+$/, "");
}

/** @type {Adapter[]} */
export const ADAPTERS = [
  {
    root: "CodeMirror", line: "CodeMirror-line", input: /CodeMirror-code/, extras: /^CodeMirror-dialog/,
    read: (root) => root.CodeMirror.getValue("\n"),
    write: (root, input, text) => {
      const editor = root.CodeMirror;
      if (!editor.getOption("readOnly")) editor.replaceRange(text, { line: editor.firstLine(), ch: 0 }, { line: editor.lastLine() }, "paste");
      return !editor.getOption("readOnly");
    }
  },
  {
    root: "cm-editor", line: "cm-line", input: /cm-content/, extras: /(^| )cm-(panels|tooltip)( |$)/,
    read: (root, input) => "" + codeMirror6(input).state.doc,
    write: (root, input, insert) => {
      const view = codeMirror6(input);
      if (view.state.readOnly || !input.isContentEditable) return false;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: view.state.toText(insert).length }, userEvent: "input.paste" });
      return true;
    }
  },
  {
    root: "monaco-editor", line: "view-line", input: /native-edit-context|inputarea/, extras: /(find|suggest)-widget.* visible/,
    read: (root, input, thorough) => monaco(root) ? monaco(root).getValue() : thorough ? copyAllOfMonaco(input) : null,
    write: (root, input, text) => {
      const editor = monaco(root);
      if (editor) return editor.executeEdits("paste", [{ range: editor.getModel().getFullModelRange(), text, forceMoveMarkers: true }]);
      press(input, "a", 65);
      if (text) transfer(input, "paste", text);
      else press(input, "Backspace", 8, true);
      return true;
    }
  },
  {
    root: "ace_editor", line: "ace_line", input: /ace_text-input/, extras: /^ace_search( |$)/, passing: /(, )?[^,]*\d[^,]*$/,
    read: (root) => root.env.editor.getValue(),
    write: (root, input, text) => {
      if (!root.env.editor.getReadOnly()) root.env.editor.setValue(text, 1);
      return !root.env.editor.getReadOnly();
    }
  },
  {
    root: "xterm", line: "", input: /xterm-helper-textarea/, extras: /^xterm-rows/,
    read: (root, input, thorough) => thorough ? copyAllOfTerminal(root, input) : null,
    write: null
  }
];
