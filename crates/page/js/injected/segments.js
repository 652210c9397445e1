// Reads a date or a time that is made of spin buttons, one for each of its parts.

import * as dom from "#dom";
import * as util from "../util.js";
import * as roles from "./roles.js";

const UNITS = { year: /year|jahr|ann[e\u00e9]e|a\u00f1o/i, month: /month|monat|mois|^mes/i, day: /^(day(?!period)|tag|jour|d[i\u00ed]a)/i, hour: /hour|stunde|heure|hora/i, minute: /minut/i, second: /se[ck][ou]nd|segund/i, half: /period|meridiem|am.?pm/i };

/** The spin buttons of which it is made. @param {El} group @returns {El[]} */
export function of(group) {
  const found = [];
  for (let all = roles.role(group) === "group" ? dom.byTag(group, "*") : [], i = 0; i < 80 && all[i]; i++) {
    if (dom.isElement(all[i]) && roles.role(all[i]) === "spinbutton" && dom.tag(all[i]) !== "input") found.push(all[i]);
  }
  for (let i = 0; i < found.length; i++) if (!unit(found[i]) || (i && unit(found[i]) === unit(found[0])) || found.length > 7) return [];
  return found.length > 1 ? found : [];
}

/** Which part it is, or "". @param {El} segment */
export function unit(segment) {
  const called = dom.attr(segment, "data-type") || (dom.attr(segment, "aria-label") || "").split(",")[0];
  for (const name in UNITS) if (UNITS[/** @type {keyof typeof UNITS} */ (name)].test(called)) return name;
  return "";
}

/** As `2030-03-05`, `14:30` or both, with a `T` between. Empty while a part is. @param {El} group */
export function value(group) {
  /** @type {Record<string, string>} */
  const has = {};
  for (let all = of(group), i = 0; i < all.length; i++) {
    const shown = util.squash(dom.text(all[i]));
    const figure = /^\d+$/.test(shown) ? shown : dom.attr(all[i], "aria-valuenow") || "";
    if (!figure && unit(all[i]) !== "half") return "";
    has[unit(all[i])] = unit(all[i]) === "half" ? shown : figure.length < 2 ? "0" + figure : figure;
  }
  if (has.half) has.hour = ("0" + ((Number(has.hour) % 12) + (/^p/i.test(has.half) ? 12 : 0))).slice(-2);
  const date = [has.year, has.month, has.day].join("-").replace(/^-+|-+$/g, "");
  const time = [has.hour, has.minute, has.second].join(":").replace(/^:+|:+$/g, "");
  return date && time ? date + "T" + time : date || time;
}
