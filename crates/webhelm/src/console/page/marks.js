// What lies over the picture: a list on each select, and while the person picks a ref, a button on each control.

import { byId, make, mirror } from "./common.js";
import { send } from "./hands.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{reference: string, label: string, from: Point, to: Point, options: [string[], number] | null}} Mark
 * @typedef {{url: string, width: number, height: number, marks: Mark[], dialog: [string, string, string] | null}} View
 */

/** @param {View} view @param {(reference: string) => void} pick */
export function drawMarks({ width, height, marks }, pick) {
  const share = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
  /** A small control lies above a large one that holds it. @param {HTMLElement} element @param {Mark} mark */
  function place(element, { from, to }) {
    const [across, down] = [to.x - from.x, to.y - from.y];
    const zIndex = Math.round(width * height - across * down);
    Object.assign(element.style, { left: share(from.x, width), top: share(from.y, height), width: share(across, width), height: share(down, height), zIndex });
  }
  const keyOf = (/** @type {Mark} */ mark) => mark.reference;

  // The list of targets is the keyboard's way to these.
  const button = (/** @type {Mark} */ { reference }) => make("button", { tabIndex: -1, onclick: () => pick(reference) }, make("span", {}, reference));
  mirror(byId("marks"), marks, keyOf, button, (element, mark) => {
    Object.assign(element, { title: mark.label, ariaLabel: `${mark.reference}, ${mark.label}` });
    place(element, mark);
  });
  mirror(byId("target"), marks, keyOf, (mark) => make("option", { value: mark.reference }), (option, { label, reference }) => {
    const text = `${label.replace(/^(\w+) "(.*)"$/, "$2, $1")} (${reference})`;
    if (option.text !== text) option.text = text;
  });
  byId("target").onchange = () => byId("target").value && pick(byId("target").value);

  /** @param {Mark} mark @returns {HTMLSelectElement} */
  function list({ reference }) {
    const select = document.createElement("select");
    select.tabIndex = -1;
    select.onchange = () => {
      send({ kind: "choose", target: reference, index: select.selectedIndex });
      byId("keys").focus();
    };
    return select;
  }
  mirror(byId("selects"), marks.filter((mark) => mark.options), keyOf, list, (select, mark) => {
    const [labels, selectedIndex] = mark.options ?? [[], 0];
    select.title = mark.label;
    place(select, mark);
    if (select === document.activeElement) return;
    if (`${[...select.options].map((option) => option.text)}` !== `${labels}`) select.replaceChildren(...labels.map((label) => make("option", {}, label)));
    select.selectedIndex = selectedIndex;
  });
}
