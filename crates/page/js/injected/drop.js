// Drops files on an element. The engine can give files only to an input, so they pass through one of ours.

import * as dom from "#dom";
import * as aim from "./aim.js";
import * as nodes from "./nodes.js";

/** @type {El | null} */
let input = null;

/** @param {Event} event */
function hush(event) {
  if (!input || dom.target(event) !== input) return;
  dom.swallow(event);
  // Or its going would pass for the page's answer to the drop.
  if (event.type === "change") input.remove();
}

/** The input that is to get the files. @returns {Reply<"tray">} */
export function tray() {
  if (!dom.drop) return null;
  input = /** @type {El} */ (document.createElement("input"));
  input.type = "file";
  input.multiple = input.hidden = true;
  document.documentElement.appendChild(input);
  dom.listen("input", hush);
  dom.listen("change", hush);
  return nodes.describe(input);
}

/** @param {Asked<"drop">} request @returns {Reply<"drop">} */
export function drop(request) {
  const files = input && input.files;
  if (input) input.remove();
  input = null;
  const el = nodes.any(request.node);
  const box = dom.box(el);
  const point = aim.point() || { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
  return files && dom.drop ? dom.drop(el, point, files) : "refused";
}
