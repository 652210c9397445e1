// Reads an element or a whole document as text, markdown or HTML.

/* exported read */
var read = (function () {
  var MAX_CALLS = 1500;
  /** Marks where a frame's text goes. Pages cannot have it: we strip it from theirs. */
  var FRAME = "\u0004";
  /** Stands for a space that must survive the trimming of lines. */
  var KEPT = "\u0001";
  /** A wish for a line break; any number of them in a row make one. */
  var BREAK = "\u0002";
  /** A wish for an empty line. */
  var PARAGRAPH = "\u0003";
  /* eslint-disable no-control-regex */
  var MARKS = /[\u0000-\u0004]/g;
  var BREAKS = /[ \u0002\u0003]*[\u0002\u0003][ \u0002\u0003]*/g;
  var KEPT_SPACES = /\u0001/g;
  /* eslint-enable no-control-regex */

  /** @param {string} text */
  function settle(text) {
    return text.replace(BREAKS, function (wishes) { return wishes.indexOf(PARAGRAPH) < 0 ? "\n" : "\n\n"; })
      .replace(/ +/g, " ").replace(/ ?([\n\t]) ?/g, "$1").replace(/^[ \n]+|[ \n]+$/g, "");
  }

  /** @param {string} text */
  function oneLine(text) {
    return settle(text).replace(/\n+/g, " ");
  }

  /** @param {string} url */
  function linkTarget(url) {
    return url.replace(/\(/g, "%28").replace(/\)/g, "%29").replace(/ /g, "%20");
  }

  /** @param {El} root @param {boolean} markdown */
  function prose(root, markdown) {
    /** `open` has, for each depth, how far the reading of an element's children had come when a chunk ended.
     * @type {{frames: Facts[], open: ({nodes: El[], at: number, pieces: string[], table: typeof table} | null)[]}} */
    var job = chunks.keep(function () { return { frames: [], open: [] }; });
    var frames = job.frames;

    /** @param {El} el @param {CSSStyleDeclaration} style @param {boolean} code @param {number} calls */
    function content(el, style, code, calls) {
      var open = (job.open[calls] = job.open[calls] || { nodes: kinds.drawn(el, style), at: 0, pieces: [], table: table });
      var pieces = open.pieces;
      var kept = /^(pre|break)/.test(style.whiteSpace);
      table = open.table;
      for (var all = open.nodes, i = open.at; i < all.length; open.at = ++i) {
        chunks.rest();
        if (all[i].nodeType === 1) pieces.push(element(all[i], code, calls + 1));
        if (all[i].nodeType !== 3 || style.visibility !== "visible") continue;
        var text = (all[i].nodeValue || "").replace(MARKS, "");
        if (markdown && !code) text = text.replace(/[\\`*[\]<]|\b_|_\b|^\s*[#>]/g, function (found) {
          return found.slice(0, -1) + "\\" + found.slice(-1);
        });
        pieces.push(kept ? text.replace(/ /g, KEPT) : text.replace(/[\s\u00a0]+/g, " "));
      }
      job.open[calls] = null;
      return pieces.join("");
    }

    /** @param {El} row @param {boolean} first @param {number} calls */
    function tableRow(row, first, calls) {
      var cells = [];
      var rule = "|";
      for (var all = dom.children(row), i = 0; i < all.length; i++) {
        if (all[i].nodeType !== 1 || dom.style(all[i]).display === "none") continue;
        var cell = oneLine(element(all[i], false, calls + 1));
        cells.push(markdown ? cell.replace(/\|/g, "\\|") : cell);
        rule += " --- |";
        for (var span = 1; markdown && span < all[i].colSpan; span++, rule += " --- |") cells.push("");
      }
      if (!markdown) return BREAK + cells.join("\t") + BREAK;
      return BREAK + "| " + cells.join(" | ") + " |" + (first ? BREAK + rule : "") + BREAK;
    }

    /** @param {El} el @param {string} tag @param {string} inner */
    function marked(el, tag, inner) {
      var words = oneLine(inner);
      /** @param {string} text */
      function spaced(text) {
        return (/^ /.test(inner) ? " " : "") + text + (/ $/.test(inner) ? " " : "");
      }
      if (!words) return inner;
      if (/^h[1-6]$/.test(tag)) return PARAGRAPH + "######".substring(0, Number(tag.charAt(1))) + " " + words + PARAGRAPH;
      if (tag === "a" && /^(https?|mailto|file):/.test(el.href)) return spaced("[" + words + "](" + linkTarget(el.href) + ")");
      if (/^(b|strong)$/.test(tag)) return spaced("**" + words + "**");
      if (/^(i|em)$/.test(tag)) return spaced("*" + words + "*");
      if (tag === "code") return spaced(/`/.test(words) ? "`` " + words + " ``" : "`" + words + "`");
      if (tag === "blockquote") return PARAGRAPH + "> " + settle(inner).replace(/\n/g, "\n> ") + PARAGRAPH;
      if (tag !== "li") return inner;
      var list = dom.parent(el);
      var bullet = list && dom.tag(list) === "ol" ? list.start + util.indexOf(list.children, el) + ". " : "- ";
      return bullet + settle(inner).replace(/\n+/g, "\n" + bullet.replace(/./g, KEPT));
    }

    /** The data table being read, if any, and how many of its rows have been. @type {{rows: number} | null} */
    var table = tables.isRow(root) || /^t(body|head|foot)$/.test(dom.tag(root)) ? { rows: 0 } : null;

    /** @param {El} el @param {boolean} code @param {number} calls @returns {string} */
    function element(el, code, calls) {
      var tag = dom.tag(el);
      if (kinds.isUnread(tag)) return "";
      if (tag === "br") return "\n";
      if (calls > MAX_CALLS) return dom.text(el).replace(MARKS, "");
      var style = dom.style(el);
      if (kinds.hides(el, style)) return "";
      if (kinds.isFrame(tag)) {
        frames.push(nodes.describe(el));
        return BREAK + FRAME + BREAK;
      }
      if (/^(input|select|textarea)$/.test(tag)) {
        var told = style.visibility === "visible" && !/^(password|checkbox|radio|switch|)$/.test(kinds.declared(el));
        return told ? " " + facts.value(el).replace(MARKS, "") + " " : "";
      }
      var alt = markdown && tag === "img" && util.squash(dom.attr(el, "alt")).replace(MARKS, "").replace(/[[\]\\]/g, "\\$&");
      if (alt) return /^(https?|file):/.test(el.src) ? "![" + alt + "](" + linkTarget(el.src) + ")" : alt;
      var first = table && tables.isRow(el) ? !table.rows++ : null;
      if (first !== null) return chunks.atOnce(function () { return tableRow(el, !!first, calls); });

      var outer = table;
      var isTable = kinds.group(el) === "table";
      if (isTable || tag === "table") table = isTable ? { rows: 0 } : null;
      var inner = content(el, style, code || tag === "pre" || tag === "code", calls);
      table = outer;
      if (markdown && tag === "pre") {
        var fence = /```/.test(inner) ? "~~~~" : "```";
        return PARAGRAPH + fence + "\n" + settle(inner) + "\n" + fence + PARAGRAPH;
      }
      if (markdown && !code) inner = marked(el, tag, inner);
      if (style.display === "table-cell") return inner + " ";
      var apart = markdown ? isTable || /^(p|ul|ol|dl|caption)$/.test(tag) : tag === "p";
      var edge = apart ? PARAGRAPH : kinds.isBlock(style) ? BREAK : "";
      return edge + inner + edge;
    }

    return { pieces: settle(element(root, false, 0)).replace(KEPT_SPACES, " ").split(FRAME), frames: frames };
  }

  /** @param {El} el */
  function html(el) {
    var markup = el.outerHTML;
    var inputs = [el].concat(util.toArray(dom.byTag(el, "input")));
    for (var i = 0; i < inputs.length; i++) {
      if (!(dom.attr(inputs[i], "value") || inputs[i].value) || !(hidden.isPassword(inputs[i]) || hidden.standIn(inputs[i]))) continue;
      var copy = /** @type {El} */ (inputs[i].cloneNode(false));
      if (dom.attr(inputs[i], "value") || inputs[i].outerHTML.indexOf(inputs[i].value) >= 0) copy.setAttribute("value", "(masked)");
      markup = markup.split(inputs[i].outerHTML).join(copy.outerHTML);
    }
    return markup;
  }

  /** The text, in pieces between which the frames belong.
   * @param {Asked<"read">} request @returns {Reply<"read">} */
  function pieces(request) {
    var whole = request.format === "html" ? /** @type {El} */ (document.documentElement) : dom.root();
    var el = request.node ? nodes.get(request.node) : whole;
    if (!el) return { pieces: [""], frames: [] };
    if (request.format === "html") return { pieces: [html(el)], frames: [] };
    var field = request.format === "value" ? fields.fieldOf(el) : el;
    var isValue = request.format !== "attribute" || (request.attribute || "").toLowerCase() === "value";
    if (isValue && (hidden.isPassword(field) || hidden.standIn(field))) throw problem({ kind: "secret" });
    if (request.only_shown && request.node && !kinds.visible(el)) throw problem({ kind: "hidden" });
    if (request.format === "value") return { pieces: [facts.value(field)], frames: [] };
    if (request.format === "attribute") {
      var value = dom.attr(el, request.attribute || "");
      if (value !== null) return { pieces: [value], frames: [] };
      var present = [];
      for (var i = 0; i < el.attributes.length; i++) if (el.attributes[i].specified) present.push(el.attributes[i].name);
      throw problem({ kind: "attribute", present: present });
    }
    if (request.node && !kinds.visible(el)) throw problem({ kind: "hidden" });
    return prose(el, request.format === "markdown");
  }

  return {
    pieces: pieces,
    /** @param {El} el */
    text: function (el) { return prose(el, false).pieces.join(" "); }
  };
})();
