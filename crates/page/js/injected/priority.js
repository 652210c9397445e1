// Ranks the parts of a page, for a snapshot that cannot hold them all.

/* exported priority */
var priority = (function () {
  /** In the viewport, changed by the last action, or one of the page's own fields and buttons. */
  var WANTED = 0;
  var CONTENT = 1;
  /** The far part of a long list or table. */
  var TAIL = 2;
  /** What was scrolled past, and the far part of long menus. */
  var LAST = 3;

  var RUN_LENGTH = 24;
  var FIRST_ITEMS = 20;
  var FIRST_MENU_ITEMS = 12;
  var CONTROLS_PER_END = 20;

  /** @param {El} el */
  function inLongRun(el) {
    for (var /** @type {El | null} */ node = el, up = 0; node && up < 8; node = dom.parent(node), up++) {
      var above = node.parentNode;
      var near = node.nextElementSibling || node.previousElementSibling;
      var alike = near && near.tagName === node.tagName && near.className === node.className;
      if (above && (alike || /^(tr|li)$/.test(dom.tag(node))) && above.childNodes[RUN_LENGTH * 2]) return true;
    }
    return false;
  }

  /** The elements to reach whatever their place, with all that holds them. @param {El} root @param {El[]} touched */
  function pins(root, touched) {
    /** @type {Store<boolean>} */
    var pinned = dom.store();
    /** @param {El | null} el */
    function pin(el) {
      for (; el && !pinned.get(el); el = dom.parent(el)) pinned.set(el, true);
    }
    var i;
    for (i = 0; i < touched.length; i++) pin(touched[i]);
    var tags = ["input", "select", "textarea", "button", "iframe", "dialog", "h1", "main"];
    for (var t = 0; t < tags.length; t++) {
      var all = dom.byTag(root, tags[t]);
      for (i = 0; i < all.length; i++) {
        if (i === CONTROLS_PER_END) i = Math.max(i, all.length - CONTROLS_PER_END);
        if (!inLongRun(all[i])) pin(all[i]);
      }
    }
    return pinned;
  }

  /** @param {El} root @param {El[]} touched */
  function ranker(root, touched) {
    var pinned = pins(root, touched);
    var view = dom.viewport();

    /**
     * A function that ranks each child of one parent. It must be given them in order.
     * @param {number} count How many child nodes the parent has.
     * @param {boolean} menu
     */
    return function (count, menu) {
      var run = 0;
      var lastTag = "";
      var below = false;
      /** @param {El} el @param {number} index */
      return function (el, index) {
        var tag = dom.tag(el);
        run = tag === lastTag || count > RUN_LENGTH * 10 ? run + 1 : 1;
        lastTag = tag;
        if (pinned.get(el) || tag === "thead" || (tag === "tr" && run === 1)) return WANTED;
        var many = count > RUN_LENGTH;
        if (menu && many && run > FIRST_MENU_ITEMS) return LAST;
        var far = many && run > FIRST_ITEMS;
        // What follows the fold in a long run is below it too, but for layers that are added at the end.
        if (far && below && index < count - 10) return TAIL;
        var box = dom.box(el);
        if (box.bottom === box.top) return far && below && tag === "tr" ? TAIL : WANTED;
        // What is placed above the page, such as a "skip to content" link, was never scrolled past.
        if (box.bottom < 0) return !far && dom.style(el).position === "absolute" ? WANTED : LAST;
        below = box.top > view.height;
        if (!below) return WANTED;
        return menu ? LAST : far ? TAIL : CONTENT;
      };
    };
  }

  /** @param {El} el */
  function isMenu(el) {
    if (/^(nav|aside|footer)$/.test(dom.tag(el))) return true;
    return /^(navigation|complementary|contentinfo|menubar)$/.test(kinds.role(el));
  }

  return { WANTED: WANTED, TAIL: TAIL, LAST: LAST, ranker: ranker, isMenu: isMenu };
})();
