// Looks into comboboxes and autocompletes, whose options the page draws itself.

/* exported lists */
var lists = (function () {
  /** What could pass for options before the list was opened. @type {El[]} */
  var earlier = [];
  /** @type {El | null} */
  var focusedBefore = null;

  /** @param {El} el */
  function opens(el) {
    return dom.tag(el) !== "select" && (kinds.role(el) === "combobox" || dom.attr(el, "aria-haspopup") === "listbox");
  }

  /** @param {El} el */
  function takesText(el) {
    return fields.way(el) === "keys" && !el.readOnly && dom.attr(el, "aria-readonly") !== "true";
  }

  /** @param {El} select */
  function isConcealed(select) {
    return dom.tag(select) === "select" && (!kinds.visible(select) || select.offsetWidth < 3 || dom.attr(select, "aria-hidden") === "true");
  }

  /** @param {El} el @param {"nextSibling" | "previousSibling"} way */
  function sibling(el, way) {
    for (var node = el[way]; node && node.nodeType !== 1;) node = node[way];
    return /** @type {El | null} */ (node);
  }

  /** The widget that is shown in place of a select. @param {El} select */
  function standIn(select) {
    var next = isConcealed(select) && sibling(select, "nextSibling");
    for (var all = next ? [next].concat(util.toArray(dom.byTag(next, "*"))) : [], i = 0; i < all.length && i < 30; i++) {
      if (opens(all[i]) && kinds.visible(all[i])) return all[i];
    }
    return null;
  }

  /** The select that a widget is shown in place of. @param {El} el */
  function backing(el) {
    for (var /** @type {El | null} */ node = el, up = 0; node && up < 7; node = dom.parent(node), up++) {
      var before = sibling(node, "previousSibling");
      var shown = before && standIn(before);
      if (shown && (dom.contains(shown, el) || dom.contains(el, shown))) return before;
    }
    return null;
  }

  /** Choosing a search box's suggestion would start the search. @param {El} el */
  function searches(el) {
    return el.type === "search" || el.name === "q" || (!!el.form && kinds.role(el.form) === "search");
  }

  /** What opens a field's list, if it has one, and whether text that is not in the list may stand.
   * @param {El} target What the agent named. @param {El} field The field that it is, labels or holds. */
  function widget(target, field) {
    var select = dom.tag(field) === "select" ? field : backing(field);
    var shown = select && standIn(select);
    if (select) return shown ? { field: select, opener: shown, open: false } : null;
    var typed = takesText(field);
    var opener = opens(field) ? field : opens(target) ? target : null;
    if (typed && (searches(field) || hidden.isPassword(field))) return null;
    // One that cannot be searched may keep a speck of an input, for the keys.
    while (opener && !typed && dom.box(opener).right - dom.box(opener).left < 4 && dom.parent(opener)) opener = dom.parent(opener);
    if (opener) return { field: field, opener: typed ? field : opener, open: false };
    var suggests = /list|both/.test(dom.attr(field, "aria-autocomplete") || "") || /autocomplete|typeahead|suggest/i.test(dom.attr(field, "class") || "");
    return typed && suggests ? { field: field, opener: field, open: true } : null;
  }

  /** Options by their role, or else the items of what floats over the page. */
  function candidates() {
    var found = [];
    for (var all = dom.query("[role=option]"), i = 0; i < all.length; i++) if (kinds.visible(all[i])) found.push(all[i]);
    for (all = dom.query("li,[role=menuitem]"), i = 0; i < all.length && i < 5000; i++) {
      if (kinds.role(all[i]) === "option" || !dom.shown(all[i]) || dom.byTag(all[i], "li")[0]) continue;
      for (var box = dom.parent(all[i]), up = 0; box && up < 3 && !/absolute|fixed/.test(dom.style(box).position); up++) box = dom.parent(box);
      if (box && up < 3 && kinds.visible(all[i])) found.push(all[i]);
    }
    return found;
  }

  /** The options that the field's list shows now.
   * @param {Asked<"options">} request @returns {Reply<"options">} */
  function options(request) {
    var el = nodes.any(request.node);
    var focused = dom.focused();
    var owned = dom.attr(el, "aria-controls") || dom.attr(el, "aria-owns") || (focused && dom.attr(focused, "aria-controls"));
    var list = owned && dom.byId(el, owned.split(" ")[0]);
    var found = [];
    for (var all = candidates(), i = 0; i < all.length && found.length < 1000; i++) {
      if (list ? !dom.contains(list, all[i]) : util.indexOf(earlier, all[i]) >= 0) continue;
      var label = util.cut(util.squash(dom.shownText(all[i])), 200) || names.of(all[i], "option");
      // "Searching…" and "No results" come as options too.
      var off = facts.disabled(all[i]) || /loading|message|no-?results?/i.test(dom.attr(all[i], "class") || "");
      if (label) found.push({ label: label, value: label, disabled: off, element: nodes.describe(all[i]) });
    }
    var search = focused && takesText(focused) && (focused === el || dom.contains(el, focused) || focused !== focusedBefore);
    return { choices: found, search: search ? nodes.describe(/** @type {El} */ (focused)) : null };
  }

  /** Notes what is there before a list is opened. */
  function before() {
    earlier = candidates();
    focusedBefore = dom.focused();
    return true;
  }

  /** What a widget shows as chosen. It may keep that beside its input, and the input empty.
   * @param {Asked<"chosen">} request @returns {Reply<"chosen">} */
  function chosen(request) {
    var el = nodes.any(request.node);
    var value = facts.trueValue(el);
    for (var box = dom.parent(el), up = 0; box && up < 4 && !value && dom.tag(el) !== "select"; box = dom.parent(box), up++) {
      value = util.squash(dom.shownText(box));
    }
    return { value: util.cut(value, 2000), element: nodes.describe(standIn(el) || el) };
  }

  return {
    backing: backing, widget: widget, options: options, before: before, chosen: chosen,
    /** A list that takes only its own options clears other text now.
     * @param {Asked<"blur">} request @returns {Reply<"blur">} */
    blur: function (request) {
      nodes.any(request.node).blur();
      return true;
    }
  };
})();
