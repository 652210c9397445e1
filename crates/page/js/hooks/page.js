// The page as the hooks watch it: its changes, in shadow roots too, and the frames that it draws.

/* exported page */
var page = (function () {
  /** A tab in the background draws no frames, and neither may a frame that is out of view. */
  var NO_FRAME_MS = 50;
  /** A page that is in view does, if slowly where there is no graphics card. */
  var SLOW_FRAME_MS = 500;
  var SHADOW_ROOTS = 500;

  /** Neither observers nor `getAnimations` look into shadow roots. @type {WeakRef<ShadowRoot>[]} */
  var shadows = [];
  patch(window.WeakRef && Element.prototype, "attachShadow", function (original, self, args) {
    var root = original.apply(self, args);
    if (shadows.push(new WeakRef(root)) > 2 * SHADOW_ROOTS) shadows = shadows.slice(-SHADOW_ROOTS);
    return root;
  });

  function roots() {
    /** @type {(Document | ShadowRoot)[]} */
    var found = [document];
    for (var i = 0; i < shadows.length; i++) {
      var root = shadows[i].deref();
      if (root && root.isConnected) found.push(root);
    }
    return found;
  }

  /** @param {MutationObserver | undefined} observer */
  function observe(observer) {
    for (var all = roots(), i = 0; observer && i < all.length; i++) {
      observer.observe(all[i], { subtree: true, childList: true, attributes: true, characterData: true });
    }
  }

  /** A sandbox that forbids scripts runs ours, but none of its timers or listeners. */
  function scripted() {
    return typeof window.matchMedia !== "function" || !matchMedia("(scripting: none)").matches;
  }

  /** Calls back after the next frame, when its scroll and resize events and observers have run.
   * @param {() => void} then @param {() => void} [begun] Called within that frame. */
  function afterFrame(then, begun) {
    if (!scripted()) return then();
    var called = false;
    function once() {
      if (called) return;
      called = true;
      if (begun) begun();
      // Intersection observers are called in a task that the frame's end queues, behind the first timer.
      natives.setTimeout.call(window, function () { natives.setTimeout.call(window, then, 0); }, 0);
    }
    natives.requestAnimationFrame.call(window, once);
    natives.setTimeout.call(window, once, window.parent === window && !document.hidden ? SLOW_FRAME_MS : NO_FRAME_MS);
  }

  return { roots: roots, observe: observe, scripted: scripted, afterFrame: afterFrame };
})();
