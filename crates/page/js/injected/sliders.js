// Knows a slider that has no role, and the number beside it that follows its handle.

/* exported sliders */
var sliders = (function () {
  var NUMBER = /(?:(?:^|\s)[-\u2212])?\d[\d,]*(?:\.\d+)?/g;
  /** Which of the numbers around a handle is its value. @type {Store<number>} */
  var places = dom.store();

  /** @param {El} el */
  function isHandle(el) {
    if (el.firstChild || dom.attr(el, "tabindex") !== "0") return false;
    return /slider|range/i.test(dom.attr(el, "class") + " " + dom.attr(dom.parent(el) || el, "class"));
  }

  /** The numbers in the texts and fields around a handle, the nearest first. @param {El} handle */
  function numbers(handle) {
    /** @type {string[]} */
    var found = [];
    for (var inner = handle, box = dom.parent(handle), up = 0; box && up < 4; inner = box, box = dom.parent(box), up++) {
      for (var queue = [box], i = 0; i < queue.length && i < 300; i++) {
        var node = queue[i];
        var text = node.nodeType === 3 ? node.nodeValue : "";
        if (node.nodeType === 1 && node !== inner && !kinds.isUnread(dom.tag(node))) {
          if (dom.tag(node) !== "input") queue = queue.concat(dom.children(node));
          else if (/^(text|number)$/.test(node.type) && !hidden.isPassword(node)) text = facts.value(node);
        }
        found = found.concat((text || "").match(NUMBER) || []);
      }
    }
    for (var j = 0; j < found.length; j++) found[j] = found[j].replace(/[\s,]/g, "").replace("\u2212", "-");
    return found;
  }

  return {
    isHandle: isHandle,
    /** The slider's value, or null while that is not known. @param {El} el */
    now: function (el) {
      var place = places.get(el);
      return dom.attr(el, "aria-valuenow") || (place !== undefined && numbers(el)[place]) || null;
    },
    /** @param {Asked<"readouts">} request @returns {Reply<"readouts">} */
    readouts: function (request) { return numbers(nodes.any(request.node)); },
    /** @param {Asked<"readout">} request @returns {Reply<"readout">} */
    readout: function (request) {
      places.set(nodes.any(request.node), request.place);
      return true;
    }
  };
})();
