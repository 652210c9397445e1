// Scrolls the page, if it is asked to, and says what is in view. A driver can size only the window, and picture only
// the viewport.

/* exported view */
/** @param {{x: number, y: number} | null} to */
function view(to) {
  var root = (document.compatMode === "BackCompat" && document.body) || document.documentElement;
  if (to) {
    var behavior = root.style.scrollBehavior;
    root.style.scrollBehavior = "auto";
    window.scrollTo(to.x, to.y);
    root.style.scrollBehavior = behavior;
  }
  /** @type {any} */
  var global = window;
  var scale = global.screen.deviceXDPI / global.screen.logicalXDPI;
  return {
    x: global.pageXOffset || root.scrollLeft, y: global.pageYOffset || root.scrollTop,
    width: root.clientWidth || root.offsetWidth, height: root.clientHeight || root.offsetHeight, ratio: scale || global.devicePixelRatio || 1,
    outer_width: global.innerWidth || root.offsetWidth, outer_height: global.innerHeight || root.offsetHeight
  };
}
