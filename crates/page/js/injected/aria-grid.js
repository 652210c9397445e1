// Reads a grid that is made of plain elements with ARIA's roles. Its rows may be split, out of order, or partly there.

/** `key` orders a row's cells, and `index` is its `aria-rowindex`, or 0.
 * @typedef {{el: El, index: number, cells: {key: number | string, text: string}[], whole: boolean}} Row */

/* exported ariaGrid */
var ariaGrid = (function () {
  var isGrid = util.oneOf("grid table treegrid");
  var isCell = util.oneOf("cell gridcell columnheader rowheader");

  /** The outermost elements under this one that pass the test, outside any inner grid.
   * @param {El} root @param {(role: string) => boolean} test */
  function under(root, test) {
    /** @type {El[]} */
    var found = [];
    (function visit(/** @type {El} */ el) {
      for (var all = dom.children(el), i = 0; i < all.length; i++) {
        var role = all[i].nodeType === 1 ? kinds.role(all[i]) : "grid";
        if (test(role)) found.push(all[i]);
        else if (!isGrid(role)) visit(all[i]);
      }
    })(root);
    return found;
  }

  /** A column is known by its index; else, where cells are placed by hand, by its place; else by its turn.
   * @param {El} row @returns {{el: El, key: number, span: number}[]} */
  function cellsOf(row) {
    var cells = [];
    for (var all = under(row, isCell), turn = 1, i = 0; i < all.length; i++) {
      var style = dom.style(all[i]);
      if (style.display === "none") continue;
      var span = Number(dom.attr(all[i], "aria-colspan")) || 1;
      var placed = style.position === "absolute" && 1 + Math.round((dom.box(all[i]).left - dom.box(row).left) / 10);
      cells.push({ el: all[i], key: Number(dom.attr(all[i], "aria-colindex")) || placed || turn, span: span });
      turn += span;
    }
    return cells;
  }

  /** The rows that are drawn, with the parts of each together, and the header's apart. @param {El} table */
  function split(table) {
    /** @typedef {{el: El, parts: El[], index: number, top: number, head: boolean}} Parts */
    /** @type {Record<string, Parts>} */
    var known = {};
    /** @type {Parts[]} */
    var all = [];
    for (var found = under(table, function (role) { return role === "row"; }), i = 0; i < found.length; i++) {
      if (!dom.shown(found[i])) continue;
      var index = Number(dom.attr(found[i], "aria-rowindex")) || 0;
      var top = dom.box(found[i]).top;
      var first = under(found[i], isCell)[0];
      if (!first) continue;
      var head = kinds.role(first) === "columnheader";
      var name = head + " " + (index || "at " + Math.round(top));
      if (!known[name]) all.push((known[name] = { el: found[i], parts: [], index: index, top: top, head: head }));
      known[name].parts.push(found[i]);
    }
    all.sort(function (a, b) { return a.index && b.index ? a.index - b.index : a.top - b.top; });
    /** @type {{head: Parts[], body: Parts[]}} */
    var sorted = { head: [], body: [] };
    for (i = 0; i < all.length; i++) sorted[all[i].head ? "head" : "body"].push(all[i]);
    return sorted;
  }

  /** @param {El[]} parts */
  function joined(parts) {
    /** @type {{el: El, key: number, span: number}[]} */
    var cells = [];
    for (var i = 0; i < parts.length; i++) {
      // Without indexes, each part counts its cells from one.
      for (var own = cellsOf(parts[i]), j = 0; j < own.length; j++) {
        if (!dom.attr(own[j].el, "aria-colindex")) own[j].key += i * 10000;
        cells.push(own[j]);
      }
    }
    return cells;
  }

  /** The columns that the header has now, named from all its rows. @param {{parts: El[]}[]} head */
  function columns(head) {
    /** @type {Record<number, {key: number, name: string}>} */
    var known = {};
    var all = [];
    for (var r = 0; r < head.length; r++) {
      for (var cells = joined(head[r].parts), i = 0; i < cells.length; i++) {
        for (var key = cells[i].key, text = util.squash(dom.shownText(cells[i].el)); key < cells[i].key + cells[i].span; key++) {
          if (!known[key]) all.push((known[key] = { key: key, name: "" }));
          if (known[key].name !== text) known[key].name = util.squash(known[key].name + " " + text);
        }
      }
    }
    return all;
  }

  /** @param {{el: El, parts: El[], index: number}} row @param {number} expected How many columns are drawn. @returns {Row} */
  function readRow(row, expected) {
    var texts = [];
    var covered = 0;
    var speaks = false;
    for (var cells = joined(row.parts), i = 0; i < cells.length; i++) {
      texts.push({ key: cells[i].key, text: grid.cellText(cells[i].el) });
      covered += cells[i].span;
      speaks = speaks || !/^(loading\b.{0,3}|\.\.\.|\u2026|)$/i.test(texts[i].text);
    }
    return { el: row.el, index: row.index, cells: texts, whole: speaks && covered >= expected && dom.attr(row.el, "aria-busy") !== "true" };
  }

  return {
    split: split, columns: columns, readRow: readRow,
    /** @param {El} el */
    is: function (el) { return dom.tag(el) !== "table" && isGrid(kinds.role(el)); },
    /** How much it looks like the page's data, on the scale of `grid`. @param {El} table */
    weigh: function (table) {
      var body = split(table).body;
      var width = body[0] ? joined(body[0].parts).length : 0;
      return Math.max(body.length, Number(dom.attr(table, "aria-rowcount")) || 0) * Math.min(width, 6) * Math.min(width, 2) * 8;
    }
  };
})();
