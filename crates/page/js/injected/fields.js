// Looks into form fields, and sets those that take no keys.

/* exported fields */
var fields = (function () {
  var isSetByValue = util.oneOf("date time datetime-local month week color range");
  var isToggle = util.oneOf("checkbox radio switch menuitemcheckbox menuitemradio");

  /** The field whose `change` we have fired, and its value then. @type {{el: El, value: string} | null} */
  var announced = null;

  /** The field that an element is, labels, or alone holds. @param {El} el */
  function fieldOf(el) {
    var labelled = dom.tag(el) === "label" && dom.labelled(el);
    if (labelled || way(el)) return labelled || el;
    var inner = [];
    for (var queue = [el], i = 0; i < queue.length && i < 100; i++) {
      if (queue[i].nodeType !== 1) continue;
      if (!way(queue[i])) queue = queue.concat(dom.children(queue[i]));
      else if (kinds.visible(queue[i]) || queue[i].type === "file") inner.push(queue[i]);
    }
    return inner.length === 1 ? inner[0] : el;
  }

  /** How a field takes a value, or "" if the element is none. @param {El} el @returns {protocol.Way | ""} */
  function way(el) {
    var tag = dom.tag(el);
    var kind = kinds.declared(el);
    if (tag === "select" || kind === "file") return /** @type {protocol.Way} */ (kind);
    if (isToggle(kind)) return "toggle";
    if (tag === "input" && isSetByValue(el.type)) return "value";
    return tag === "textarea" || (tag === "input" && kinds.isField(kind)) || dom.editable(el) ? "keys" : "";
  }

  /** The radio buttons that share a name with this one. @param {El} el */
  function radioGroup(el) {
    var group = [];
    for (var all = dom.query("input"), i = 0; el.name && i < all.length; i++) {
      if (all[i].type === "radio" && all[i].name === el.name && all[i].form === el.form) group.push(all[i]);
    }
    return group;
  }

  /** @param {Asked<"inspect">} request With `widgets`, what the page draws itself counts as a field too.
   * @returns {Reply<"inspect">} */
  function inspect(request) {
    var target = nodes.get(request.node);
    var el = fieldOf(target);
    var list = request.widgets ? lists.widget(target, el) : null;
    el = list ? list.field : el;
    var slides = dom.tag(el) !== "input" && kinds.declared(el) === "slider";
    var choices = [];
    var all = dom.tag(el) === "select" ? el.options : el.type === "radio" ? radioGroup(el) : [];
    for (var i = 0; i < all.length; i++) {
      var radio = dom.tag(el) === "select" ? undefined : nodes.describe(all[i]);
      var label = radio ? radio.name : facts.optionLabel(all[i]);
      // Up to IE's mode 7, an option without a value does not fall back on its text.
      choices.push({ label: label, value: all[i].value || (dom.attr(all[i], "value") === null ? label : ""), disabled: dom.disabled(all[i]), element: radio });
    }
    return {
      element: nodes.describe(el), list: list && { opener: nodes.describe(list.opener), open: list.open },
      point: request.widgets && !list && way(el) ? aim.ready(el) : undefined,
      dates: request.widgets && el.type === "text" ? calendar.hints(el) : undefined,
      way: way(el) || (list ? "list" : slides && request.widgets ? "slider" : undefined), type: dom.tag(el) === "input" ? el.type : dom.tag(el),
      readonly: !!el.readOnly || dom.attr(el, "aria-readonly") === "true", multiple: !!el.multiple,
      max_length: el.maxLength >= 0 && dom.attr(el, "maxlength") !== null && el.type !== "number" ? el.maxLength : undefined, choices: choices
    };
  }

  /** What a field holds now. A password's value is for the server to compare, never to show.
   * @param {Asked<"value">} request @returns {Reply<"value">} */
  function value(request) {
    var el = nodes.any(request.node);
    return { value: (request.secret_too ? facts.trueValue : facts.value)(kinds.standsFor(el) || el), now: sliders.now(el), element: nodes.describe(el) };
  }

  /** Code editors and terminals draw their own text, and take keys in a textarea that they keep out of sight.
   * @param {El} el */
  function keyTaker(el) {
    var holder = !way(el) && !kinds.declared(el) && (dom.byTag(el, "textarea")[0] ? el : dom.parent(el));
    var areas = holder && holder !== document.body ? dom.byTag(holder, "textarea") : [];
    return areas.length === 1 && dom.shown(areas[0]) && !kinds.visible(areas[0]) ? areas[0] : el;
  }

  /** @param {Asked<"focus">} request @returns {Reply<"focus">} */
  function focus(request) {
    var el = keyTaker(nodes.get(request.node));
    var had = dom.focused() === el;
    changes.touch(el);
    if (request.select === "all" && announced && announced.el === el) announced = null;
    if (!had) dom.focus(el);
    var now = dom.focused();
    // Inside an editor, the focus goes to the editor.
    if (!now || !(dom.contains(el, now) || (dom.editable(el) && dom.contains(now, el)))) {
      if (!kinds.visible(el)) throw problem({ kind: "hidden" });
      throw problem({ kind: "unfocused", instead: now && now !== document.body ? nodes.describe(now) : undefined });
    }
    if (request.select === "all" || (request.select && !had)) dom.select(el, request.select === "all");
    return true;
  }

  /** The element that has the focus, unless that is just the page. */
  function focused() {
    var el = dom.focused();
    return el && el !== document.documentElement && (el !== document.body || dom.editable(el)) ? nodes.describe(el) : null;
  }

  /** @param {El} el */
  function tell(el) {
    changes.touch(el);
    dom.fire(el, "input", true);
    dom.fire(el, "change", true);
    return true;
  }

  /** @param {Asked<"choose">} request @returns {Reply<"choose">} */
  function choose(request) {
    var el = nodes.get(request.node);
    dom.focus(el);
    var differs = false;
    var i;
    for (i = 0; i < el.options.length; i++) {
      differs = differs || el.options[i].selected !== util.indexOf(request.indexes, i) >= 0;
    }
    if (!el.multiple) el.selectedIndex = request.indexes[0];
    for (i = 0; el.multiple && i < el.options.length; i++) el.options[i].selected = util.indexOf(request.indexes, i) >= 0;
    return differs && tell(el);
  }

  /** Sets a date, colour or range, once a copy has shown that the field would take it.
   * @param {Asked<"set">} request @returns {Reply<"set">} */
  function set(request) {
    var el = nodes.get(request.node);
    var copy = /** @type {El} */ (el.cloneNode(false));
    copy.value = request.value;
    var taken = copy.value;
    var kept = el.type === "range" ? request.value !== "" && Number(taken) === Number(request.value) :
      el.type === "color" ? taken === request.value.toLowerCase() : taken !== "" || request.value === "";
    var outside = copy.validity && (copy.validity.rangeUnderflow || copy.validity.rangeOverflow);
    if (!kept || outside) throw problem({ kind: "format", input: el.type, min: el.min, max: el.max, step: el.step });
    dom.focus(el);
    dom.setValue(el, taken);
    tell(el);
    return taken;
  }

  /** How to submit the form that a field is in: by Enter, or else by this button.
   * @param {Asked<"submitter">} request @returns {Reply<"submitter">} */
  function submitter(request) {
    var el = nodes.any(request.node);
    var all = el.form && !(dom.tag(el) === "input" && way(el) === "keys") ? dom.query("button,input") : [];
    for (var i = 0; i < all.length; i++) {
      if (all[i].form === el.form && /^(submit|image)$/.test(all[i].type)) return nodes.describe(all[i]);
    }
    return null;
  }

  /** @param {Event} event */
  function swallowEcho(event) {
    if (!announced || !dom.trusted(event) || dom.target(event) !== announced.el) return;
    if (announced.el.value === announced.value) dom.swallow(event);
    announced = null;
  }

  /**
   * Fires the `change` that a text field holds back until it loses the focus. Taking the focus away would close the
   * field's suggestions, so it stays, and the browser's own late `change` is swallowed.
   * @param {Asked<"commit">} request @returns {Reply<"commit">} */
  function commit(request) {
    var el = nodes.any(request.node);
    if (dom.focused() !== el || dom.editable(el) || (announced && announced.el === el && announced.value === el.value)) return false;
    if (dom.captures) dom.listen("change", swallowEcho);
    dom.hushChange(el);
    dom.fire(el, "change", true);
    announced = { el: el, value: el.value };
    return true;
  }

  return {
    inspect: inspect, value: value, focus: focus, focused: focused, choose: choose, set: set, commit: commit,
    submitter: submitter, fieldOf: fieldOf, way: way
  };
})();
