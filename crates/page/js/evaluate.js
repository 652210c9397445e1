// Runs the agent's own script, and turns whatever it gives into JSON.

import * as util from "./util.js";

/** @type {(result: protocol.Evaluated) => string} */
const answer = util.encode;

/**
 * @param {protocol.Evaluation} request
 * @param {Function} [script]
 * @returns {string | PromiseLike<string>}
 */
export default function evaluate(request, script) {
  const MAX_DEPTH = 40;

  /** @param {any} node */
  function describeNode(node) {
    if (node.nodeType !== 1) return node.nodeType === 9 ? "[document]" : "" + node.nodeValue;
    const id = node.getAttribute("id");
    return "<" + node.nodeName.toLowerCase() + (id ? "#" + id : "") + "> " + util.cut(util.squash(node.innerText), 80);
  }

  /** `toISOString`, which ES3 lacks. @param {Date} date */
  function stamp(date) {
    const parts = [date.getUTCMonth() + 1, date.getUTCDate(), date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()];
    let text = "" + date.getUTCFullYear();
    for (let i = 0; i < parts.length; i++) text += "--T::".charAt(i) + ("" + (100 + parts[i])).substring(1);
    return isFinite(+date) ? text + "." + ("" + (1000 + date.getUTCMilliseconds())).substring(1) + "Z" : null;
  }

  /** @param {any} value @param {unknown[]} path The objects that hold it. @returns {unknown} */
  function plain(value, path) {
    const type = /** @type {string} */ (typeof value);
    if (value === undefined || value === null) return null;
    if (type === "string" || type === "boolean") return value;
    if (type === "number") return isFinite(value) ? value : "" + value;
    if (type === "function") return "[function " + (value.name || "") + "]";
    // "unknown" and "date" are JScript's words for what belongs to ActiveX and VBScript.
    if (type === "unknown" || type === "date") return type === "date" ? stamp(new Date(value)) : "[ActiveX member]";
    if (type !== "object") return value.toString();
    if (value.window && value.window == value) return "[window]";
    if (value.nodeType && value.nodeName) return describeNode(value);
    if (util.indexOf(path, value) >= 0) return "[circular]";
    if (path.length > MAX_DEPTH) return "[too deep]";
    const inner = path.concat([value]);
    let tag = Object.prototype.toString.call(value).slice(8, -1);
    // Up to IE's mode 8, the browser's lists and another frame's arrays are just objects.
    if (tag === "Object" && !(value instanceof Object) && typeof value.length === "number" && ("item" in value || "splice" in value)) tag = "Array";
    if (/^(Error|DOMException)$/.test(tag)) return value.name + (value.message ? ": " + value.message : "");
    if (tag === "RegExp") return "" + value;
    if (tag === "Date") return stamp(value);
    if (tag !== "Array" && typeof value.toJSON === "function") return plain(value.toJSON(), inner);
    if (tag === "Map" || tag === "Set") value = Array.from(value);
    /** @type {any} */
    const copy = /Array$|List$|Collection$|^(Map|Set|Arguments)$/.test(tag) ? [] : {};
    if (util.isArray(copy)) for (let i = 0; i < value.length; i++) copy[i] = plain(value[i], inner);
    else for (const key in value) {
      const own = Object.prototype.hasOwnProperty.call(value, key);
      // The browser's own objects keep their data in their prototypes.
      const told = own || (tag !== "Object" && typeof value[key] !== "function");
      if (told && value[key] !== undefined) copy[key] = plain(value[key], inner);
    }
    return copy;
  }

  /** @param {any} error */
  function failed(error) {
    return answer({ thrown: error && error.message ? (error.name || "Error") + ": " + error.message : util.encode(plain(error, [])) });
  }

  /** @param {unknown} value */
  function gave(value) {
    try {
      return answer({ type: value === null ? "null" : util.isArray(value) ? "array" : typeof value, value: plain(value, []) });
    } catch (error) {
      return failed(error);
    }
  }

  let complaint = "";
  const bodies = request.bodies;
  let i = 0;
  for (; !script && i < bodies.length; i++) {
    try {
      script = new Function("element", bodies[i]);
    } catch (syntax) {
      complaint = /** @type {Error} */ (syntax).message;
    }
  }
  if (!script) return answer({ complaint });

  try {
    const element = request.hooks ? /** @type {any} */ (window)[request.hooks]({ op: "borrowed" }) : undefined;
    /** @type {any} */
    let result = script.call(element || window, element);
    // Agents often write a function, meaning it to be called. One that they only name, such as a handler, is a value.
    if (typeof result === "function" && request.literal && i < 2) result = result.call(element || window, element);
    return result && typeof result.then === "function" ? result.then(gave, failed) : gave(result);
  } catch (error) {
    return failed(error);
  }
}
