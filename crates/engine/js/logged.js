// Writes out an object that a page has logged. It calls no getter.

/* exported logged */
/** @this {object} */
function logged() {
  const [MOST_FIELDS, DEEPEST] = [30, 5];
  let left = 200;

  /** @param {any} value @param {unknown[]} around @returns {{fields: [string, string][], more: boolean}} */
  function open(value, around) {
    const inner = (/** @type {unknown} */ item) => show(item, [...around, value]);
    const isCollection = value instanceof Map || value instanceof Set;
    /** @type {[string, string][]} */
    const fields = [];
    for (const [key, item] of isCollection || Array.isArray(value) ? keyed(value) : Object.keys(value).map((name) => [name])) {
      if (fields.length === MOST_FIELDS || left-- <= 0) return { fields, more: true };
      const field = isCollection ? { value: item } : Object.getOwnPropertyDescriptor(value, key) ?? { value: undefined };
      fields.push([value instanceof Map ? inner(key) : `${key}`, "value" in field ? inner(field.value) : "(getter)"]);
    }
    return { fields, more: false };
  }

  /** @param {Map<any, any> | Set<any> | any[]} list @returns {Generator<any[]>} */
  function* keyed(list) {
    if (list instanceof Map) yield* list;
    else if (list instanceof Set) for (const item of list) yield ["", item];
    else for (let at = 0; at < list.length; at++) yield [at];
  }

  /** @param {any} value @param {unknown[]} around @returns {string} */
  function show(value, around) {
    if (typeof value === "function") return "function";
    if (typeof value !== "object" || !value || value instanceof Error || value instanceof RegExp) {
      // The mark lets the server know a secret that has been cut.
      return String(value).length > 500 ? `${String(value).slice(0, 500)}…` : String(value);
    }
    if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
    if (value instanceof Node) return value.nodeName.toLowerCase();
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (around.includes(value)) return "(circular)";
    if (around.length === DEEPEST || !["Object", "Array", "Map", "Set"].includes(kind)) return kind;
    const { fields, more } = open(value, around);
    const isList = kind === "Array" || kind === "Set";
    const items = [...fields.map(([name, item]) => (isList ? item : `${name}: ${item}`)), ...(more ? ["…"] : [])].join(", ");
    return isList ? `[${items}]` : `{${items}}`;
  }

  const { fields, more } = open(this, []);
  left = 200;
  return { fields: Object.fromEntries(fields), more, whole: show(this, []) };
}
