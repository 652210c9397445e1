// Scrolls, measures, and finds and draws the labels of a picture.

/* exported view */
var view = (function () {
  /** @type {El | null} */
  var overlay = null;

  /** @param {El} el @param {boolean} sideways */
  function canScroll(el, sideways) {
    var room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
    if (room < 2) return false;
    return el === dom.scroller() || /auto|scroll/.test(sideways ? dom.style(el).overflowX : dom.style(el).overflowY);
  }

  /** The scrolling element or frame with the most area in view, inside `root`. @param {El} root @param {boolean} sideways */
  function largest(root, sideways) {
    var size = dom.viewport();
    var best = null;
    var bestArea = 0;
    for (var queue = [root], i = 0; i < queue.length && i < 5000; i++) {
      if (queue[i].nodeType !== 1) continue;
      var box = dom.box(queue[i]);
      var area = Math.max(0, Math.min(box.right, size.width) - Math.max(box.left, 0)) *
        Math.max(0, Math.min(box.bottom, size.height) - Math.max(box.top, 0));
      if (area > bestArea && (kinds.isFrame(dom.tag(queue[i])) || canScroll(queue[i], sideways))) {
        best = queue[i];
        bestArea = area;
      } else if (area > bestArea || box.bottom === box.top) {
        queue.push.apply(queue, dom.children(queue[i]).slice(0, 500));
      }
    }
    return best;
  }

  /** What scrolls when a person turns the wheel over this element. @param {El | null} el @param {boolean} sideways */
  function scrollerFor(el, sideways) {
    var root = dom.root();
    if (!el) return canScroll(dom.scroller(), sideways) || !root ? dom.scroller() : largest(root, sideways);
    if (dom.tag(el) === "canvas") return null;
    var found = largest(el, sideways);
    for (var /** @type {El | null} */ node = el; node && !found; node = dom.parent(node)) {
      if (canScroll(node, sideways)) found = node;
    }
    return found || (canScroll(dom.scroller(), sideways) ? dom.scroller() : null);
  }

  /** @param {Asked<"scroll">} request @returns {Reply<"scroll">} */
  function scroll(request) {
    var sideways = !!request.dx && !request.dy;
    var el = scrollerFor(request.node ? nodes.get(request.node) : null, sideways);
    if (!el) return { outcome: "fixed" };
    if (kinds.isFrame(dom.tag(el))) return { outcome: "frame", element: nodes.describe(el) };
    var from = sideways ? el.scrollLeft : el.scrollTop;
    var y = request.edge === "top" ? -el.scrollHeight : request.edge ? el.scrollHeight : el.scrollTop + request.dy;
    dom.scrollTo(el, el.scrollLeft + request.dx, y);
    var at = sideways ? el.scrollLeft : el.scrollTop;
    return {
      outcome: "scrolled", element: el === dom.scroller() ? undefined : nodes.describe(el), moved: at !== from,
      at: Math.round(at), end: sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight
    };
  }

  /** Brings an element into view, and returns its box there.
   * @param {Asked<"reveal">} request @returns {Reply<"reveal">} */
  function reveal(request) {
    var el = nodes.get(request.node);
    if (!kinds.visible(el)) throw problem({ kind: "hidden" });
    var box = dom.box(el);
    var outside = box.top < 0 || box.bottom > dom.viewport().height;
    dom.reveal(el, outside && box.bottom - box.top < dom.viewport().height ? "center" : "nearest");
    box = dom.box(el);
    return [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }];
  }

  function metrics() {
    var page = dom.scroller();
    var size = dom.viewport();
    return {
      x: page ? page.scrollLeft : 0, y: page ? page.scrollTop : 0, width: size.width, height: size.height,
      page_width: Math.max(size.width, page ? page.scrollWidth : 0),
      page_height: Math.max(size.height, page ? page.scrollHeight : 0), ratio: window.devicePixelRatio || 1
    };
  }

  /** @param {El} parent @param {string} css */
  function addBox(parent, css) {
    var box = /** @type {El} */ (document.createElement("webhelm-label"));
    box.style.cssText = "position:absolute;display:block;pointer-events:none;" + css;
    return parent.appendChild(box);
  }

  /** @param {El} el */
  function isCovered(el) {
    var box = dom.box(el);
    var hit = dom.at((box.left + box.right) / 2, (box.top + box.bottom) / 2);
    return !!hit && !dom.contains(el, hit) && !dom.contains(dom.parent(el) || el, hit);
  }

  /** The controls in the viewport, with their corners. */
  function marks() {
    var size = dom.viewport();
    var found = [];
    for (var all = dom.query("*"), i = 0; i < all.length && found.length < 500; i++) {
      var box = dom.box(all[i]);
      var inView = box.right > Math.max(box.left, 0) && box.bottom > Math.max(box.top, 0) && box.left < size.width && box.top < size.height;
      if (!inView || !kinds.control(all[i]) || kinds.isFrame(dom.tag(all[i])) || !kinds.visible(all[i]) || isCovered(all[i])) continue;
      found.push({
        element: nodes.describe(all[i]), from: { x: Math.max(box.left, 0), y: Math.max(box.top, 0) },
        to: { x: Math.min(box.right, size.width), y: Math.min(box.bottom, size.height) }
      });
    }
    return found;
  }

  /** Draws each label on its element. With none, takes the last ones away.
   * @param {Asked<"annotate">} request @returns {Reply<"annotate">} */
  function annotate(request) {
    if (overlay && overlay.parentNode) overlay.parentNode.removeChild(overlay);
    overlay = null;
    if (!request.labels.length) return true;
    overlay = addBox(/** @type {El} */ (document.documentElement), "left:0;top:0;z-index:2147483647");
    var origin = dom.box(overlay);
    for (var i = 0; i < request.labels.length; i++) {
      var el;
      try {
        el = nodes.any(request.labels[i].node);
      } catch (gone) {
        continue;
      }
      var box = dom.box(el);
      if (isCovered(el)) continue;
      var outline = addBox(overlay, "outline:1px solid #d6006e;left:" + (box.left - origin.left) + "px;top:" +
        (box.top - origin.top) + "px;width:" + (box.right - box.left) + "px;height:" + (box.bottom - box.top) + "px");
      // A wide box has room for its label at the end of its text.
      var place = box.right - box.left > 140 || box.top - origin.top < 12 ? "right:0;top:0" : "left:-1px;top:-12px";
      var label = addBox(outline, place + ";padding:0 2px;background:#d6006e;color:#fff;font:bold 11px/12px sans-serif");
      label.appendChild(document.createTextNode(request.labels[i].text));
    }
    return true;
  }

  return { scroll: scroll, reveal: reveal, metrics: metrics, annotate: annotate, marks: marks };
})();
