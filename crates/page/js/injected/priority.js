// Ranks the parts of a page, for a snapshot that cannot hold them all.

import * as dom from "#dom";
import * as roles from "./roles.js";

/** In the viewport, changed by the last action, or one of the page's own fields and buttons. */
export const WANTED = 0;
const CONTENT = 1;
/** The far part of a long list or table. */
export const TAIL = 2;
/** What was scrolled past, and the far part of long menus. */
export const LAST = 3;

const RUN_LENGTH = 24;
const FIRST_ITEMS = 20;
const FIRST_MENU_ITEMS = 12;
const CONTROLS_PER_END = 20;

/** @param {El} el @param {number} long How many nodes make a run long. */
function inLongRun(el, long) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 8; node = dom.parent(node), up++) {
    const above = node.parentNode;
    const near = node.nextElementSibling || node.previousElementSibling;
    const alike = near && near.tagName === node.tagName && near.className === node.className;
    if (above && (alike || /^(tr|li)$/.test(dom.tag(node))) && above.childNodes[dom.tag(node) === "tr" && node.cells.length > 3 ? long : RUN_LENGTH * 2]) return true;
  }
  return false;
}

/** The elements to reach whatever their place, with all that holds them. @param {El} root @param {El[]} touched
 * @param {boolean} brief */
function pins(root, touched, brief) {
  /** @type {Store<boolean>} */
  const pinned = dom.store();
  /** @param {El | null} el */
  function pin(el) {
    for (; el && !pinned.get(el); el = dom.parent(el)) pinned.set(el, true);
  }
  for (let i = 0; i < touched.length; i++) pin(touched[i]);
  const tags = ["input", "select", "textarea", "button", "iframe", "dialog", "h1", "main"];
  for (let t = 0; t < tags.length; t++) {
    const all = dom.byTag(root, tags[t]);
    for (let i = 0; i < all.length; i++) {
      if (i === CONTROLS_PER_END) i = Math.max(i, all.length - CONTROLS_PER_END);
      if (!inLongRun(all[i], brief ? RUN_LENGTH / 2 : RUN_LENGTH * 2)) pin(all[i]);
    }
  }
  return pinned;
}

/** @param {El} root @param {El[]} touched @param {boolean} brief */
export function ranker(root, touched, brief) {
  const pinned = pins(root, touched, brief);
  const view = dom.viewport();

  /**
   * A function that ranks each child of one parent. It must be given them in order.
   * @param {number} count How many child nodes the parent has.
   * @param {boolean} menu
   */
  return function (count, menu) {
    let run = 0;
    let lastTag = "";
    let below = false;
    /** @param {El} el @param {number} index */
    return function (el, index) {
      const tag = dom.tag(el);
      run = tag === lastTag || count > RUN_LENGTH * 10 ? run + 1 : 1;
      lastTag = tag;
      if (pinned.get(el) || tag === "thead" || (tag === "tr" && run === 1)) return WANTED;
      const many = count > RUN_LENGTH || (brief && tag === "tr");
      if (menu && many && run > FIRST_MENU_ITEMS) return LAST;
      const far = many && run > (brief ? FIRST_ITEMS / 4 : FIRST_ITEMS);
      if (brief && tag === "tr" && run > FIRST_ITEMS / 2 && el.cells.length > 3) return TAIL;
      // What follows the fold in a long run is below it too, but for layers that are added at the end.
      if (far && below && index < count - 10) return TAIL;
      const box = dom.box(el);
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
export function isMenu(el) {
  if (/^(nav|aside|footer)$/.test(dom.tag(el))) return true;
  return /^(navigation|complementary|contentinfo|menubar)$/.test(roles.role(el));
}

/** An id, or after the `#` a class, by which old pages mark a menu. */
const MENU = /(menu|nav|navbar|navigation|adminbar|sidebar)#|[# ](menu|nav|navbar|sidebar)( |$)/i;

/** Whether it is in one of the site's menus. A row or a card may have a menu too, which is about that record.
 * @param {El} el */
export function isInMenu(el) {
  let inside = false;
  for (let node = dom.parent(el); node && node !== document.body; node = dom.parent(node)) {
    const tag = dom.tag(node);
    if (isMenu(node) || (/^(div|ul|td)$/.test(tag) && MENU.test(dom.attr(node, "id") + "#" + dom.attr(node, "class")))) inside = true;
    else if (/^(li|article)$/.test(tag) || roles.role(node) === "row" || (tag === "tr" && node.cells.length > 2)) inside = false;
  }
  return inside;
}
