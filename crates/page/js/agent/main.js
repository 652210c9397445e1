// The agent's one entry point: a request in, a string out.

/* exported install */

/** @returns {(request: {op: string, doc?: string} & Record<string, any>) => string | El | null} */
function install() {
  /** Tells this document from the others that the frame has shown. */
  var doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);

  /** @type {Record<string, (request: any) => unknown>} */
  var operations = {
    snapshot: snapshot, read: read,
    find: locate.find, frames: locate.frames, controls: locate.controls,
    aim: aim.at, carry: aim.carry, spot: aim.spot, through: aim.through, under: aim.under,
    guard: aim.guard, hovered: aim.hovered, verdict: aim.verdict,
    inspect: fields.inspect, value: fields.value, focus: fields.focus, focused: fields.focused,
    choose: fields.choose, set: fields.set, commit: fields.commit, submitter: fields.submitter,
    scroll: view.scroll, reveal: view.reveal, metrics: view.metrics, annotate: view.annotate,
    describe: function (request) {
      var el = nodes.get(request.node);
      return { element: nodes.describe(el), visible: kinds.visible(el) };
    },
    watch: function () {
      changes.start();
      return true;
    },
    // Worlds share nothing but the DOM, so an element crosses as the target of an event.
    lend: function (request) {
      dom.fire(nodes.get(request.node), "webhelm-lend");
      return true;
    }
  };

  return function (request) {
    var stale = !!request.doc && request.doc !== doc;
    try {
      if (stale) throw problem("replaced");
      // The engine wants the element itself, to look into a frame or to give it files.
      if (request.op === "element") return nodes.any(request.node);
      if (/^(snapshot|find|describe)$/.test(request.op)) aim.release();
      kinds.refresh();
      return util.encode({ doc: doc, url: /^(data|about):/.test(location.href) ? "" : location.href, value: operations[request.op](request) });
    } catch (error) {
      if (request.op === "element") return null;
      var thrown = /** @type {any} */ (error);
      return util.encode({ doc: doc, problem: thrown.report || { kind: "fault", message: "" + thrown.message } });
    }
  };
}
