// Plays keys, and does what the browser would have done for them.

import * as editing from "./editing.js";
import * as events from "./events.js";

/** @param {any} el */
function isTabStop(el) {
  const takes = /^(SELECT|TEXTAREA)$/.test(el.nodeName) || (events.acts(el) && el.nodeName !== "LABEL") || el.tabIndex > 0;
  return takes && el.tabIndex >= 0 && !el.disabled && el.offsetWidth > 0;
}

/** @param {any} from @param {number} direction */
function tab(from, direction) {
  const stops = [];
  /** @type {any} */
  const all = document.getElementsByTagName("*");
  for (let i = 0; all[i]; i++) {
    if (all[i] === from || isTabStop(all[i])) stops.push({ el: all[i], order: (all[i].tabIndex > 0 ? all[i].tabIndex : 32768) * 1e7 + i });
  }
  stops.sort((a, b) => (a.order - b.order) * direction);
  let i = 0;
  while (i < stops.length && stops[i].el !== from) i++;
  const next = from === document.body ? stops[direction > 0 ? i + 1 : 0] : stops[i + 1];
  editing.commit();
  if (!next) return;
  editing.focus(next.el);
  if (editing.isField(next.el) && next.el.nodeName === "INPUT") next.el.select();
}

/** @param {any} form */
function submit(form) {
  let fields = 0;
  // A form that was written between a table's rows does not hold its fields.
  for (let all = form.ownerDocument.getElementsByTagName("*"), i = 0; all[i]; i++) {
    if (all[i].form !== form) continue;
    if (/^(INPUT|BUTTON)$/.test(all[i].nodeName) && /^(submit|image)$/.test(all[i].type)) return all[i].click();
    if (all[i].nodeName === "INPUT" && /^(text|password)$/.test(all[i].type)) fields++;
  }
  // A browser submits a form without a button only from its one field.
  if (fields === 1 && events.fire(form, "submit", {}).passed) form.submit();
}

/** @param {any} el */
function enter(el) {
  if (events.acts(el) && !editing.isField(el) && !/^(checkbox|radio)$/.test(el.type)) return el.click();
  if (el.nodeName !== "INPUT") return editing.replace("\n", 0, true);
  editing.commit();
  return el.form && submit(el.form);
}

/** @param {any} select @param {number} direction */
function choose(select, direction) {
  const index = select.selectedIndex + direction;
  if (index < 0 || index >= select.options.length) return;
  select.selectedIndex = index;
  events.fire(select, "change", {});
}

/** @param {any} el @param {engine.Step} step */
function type(el, step) {
  const init = step.init;
  const text = step.text || "";
  init.keyCode = init.charCode = text.charCodeAt(0);
  const pressed = events.fire(el, "keypress", init);
  if (!pressed.passed || !pressed.keyCode) return;
  if (init.key === "Enter") return enter(el);
  if (text === " " && /^(BUTTON|INPUT)$/.test(el.nodeName) && !editing.isField(el)) return events.click(el, init);
  editing.replace(pressed.keyCode === init.keyCode ? text : String.fromCharCode(pressed.keyCode), 0, true);
}

/** @param {engine.Step} step */
export function keys(step) {
  const el = editing.focused();
  const init = step.init;
  const fired = events.fire(el, step.type, init);
  if (!fired.passed || step.type === "keyup" || init.altKey) return;
  if (init.ctrlKey) return init.key === "a" && (editing.isField(el) ? el.select() : el.ownerDocument.execCommand("selectAll"));
  // Data entry forms turn Enter into Tab by changing its code.
  if (fired.keyCode === 9) return tab(el, init.shiftKey ? -1 : 1);
  if (/^(Backspace|Delete)$/.test(init.key)) return editing.replace("", init.key === "Delete" ? 1 : -1, true);
  if (el.nodeName === "SELECT" && /^Arrow(Up|Down)$/.test(init.key)) return choose(el, init.key === "ArrowUp" ? -1 : 1);
  if (step.text) type(el, step);
}
