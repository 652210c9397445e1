// Asks for the frame that follows an input or a load as that happens. The frame is often over when the server comes to
// wait for one, and the next may be 17 ms away.

/* exported ahead */
var ahead = (function () {
  var ENDINGS = "mouseup click dblclick auxclick contextmenu keyup input change load".split(" ");
  var isEffect = util.oneOf("input change load");

  /**
   * @typedef {object} Frame
   * @property {Event} event The last one before it.
   * @property {number} progress That of `tasks` at that event.
   * @property {boolean} effective Whether the events did something. If not, their effect may need the time of another frame.
   * @property {boolean} [begun]
   * @property {boolean} [over]
   * @property {() => void} [then]
   */
  /** @type {Frame | null} */
  var asked = null;

  var observer = window.MutationObserver && new MutationObserver(function () {
    if (asked && window.event === asked.event) asked.effective = true;
    else drop();
  });

  function drop() {
    asked = null;
    if (observer) observer.disconnect();
  }

  /** @param {Event} event */
  function heard(event) {
    var effective = isEffect(event.type) || (!!asked && asked.effective);
    var waiting = asked && !asked.begun && asked;
    var frame = (asked = waiting || { event: event, progress: 0, effective: false });
    frame.event = event;
    frame.progress = tasks.progress();
    frame.effective = effective;
    if (waiting) return;
    page.observe(observer);
    page.afterFrame(function () {
      frame.over = true;
      if (frame.then) frame.then();
    }, function () { frame.begun = true; });
  }

  /** Forgets earlier events. `document.open` removes the window's listeners, so they are added each time. */
  function arm() {
    drop();
    for (var i = 0; observer && i < ENDINGS.length; i++) natives.listen.call(window, ENDINGS[i], heard, true);
  }

  /** As `page.afterFrame`, but the frame after the last event counts, once, unless something has happened since.
   * @param {() => void} then */
  function afterFrame(then) {
    var frame = asked;
    drop();
    if (!frame || !frame.effective || frame.progress !== tasks.progress()) page.afterFrame(then);
    else if (frame.over) then();
    else frame.then = then;
  }

  arm();
  return { arm: arm, afterFrame: afterFrame };
})();
