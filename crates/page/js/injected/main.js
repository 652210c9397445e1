// The injected script's one entry point: a request in, a string out.

/* exported install */

/**
 * What every request may have besides its own fields. The flags are its `Effect`s, in `src/protocol`.
 * @typedef {object} Envelope
 * @property {keyof protocol.Requests | "element"} op
 * @property {string} [doc]
 * @property {number} node
 * @property {number} [resume]
 * @property {boolean} [scans]
 * @property {boolean} [pauses]
 * @property {boolean} [unguards]
 */

/** @returns {(request: Envelope) => string | El | null} */
function install() {
  /** Tells this document from the others that the frame has shown. */
  var doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);

  var reading = 0;

  /** @type {{[Op in keyof protocol.Requests]: (request: Asked<Op>) => Reply<Op>}} */
  var operations = {
    snapshot: snapshot, read: read.pieces, findGrid: grid.find, grid: grid.read,
    survey: rows.survey, rows: rows.read, turn: rows.turn, pager: pager,
    options: lists.options, before: lists.before, chosen: lists.chosen, blur: lists.blur, calendar: calendar.look,
    find: locate.find, frames: locate.frames, controls: locate.controls,
    aim: aim.at, carry: aim.carry, spot: aim.spot, through: aim.through, under: aim.under,
    prepare: guard.prepare, guard: guard.start, hovered: guard.hovered, pressed: guard.pressed, verdict: guard.verdict,
    release: guard.release,
    inspect: fields.inspect, value: fields.value, focus: fields.focus, focused: fields.focused,
    choose: fields.choose, set: fields.set, commit: fields.commit, submitter: fields.submitter, select: selection,
    readouts: sliders.readouts, readout: sliders.readout,
    scroll: view.scroll, reveal: view.reveal, metrics: view.metrics, annotate: view.annotate, marks: view.marks,
    purpose: purpose, progress: progress, conceal: hidden.conceal, veil: hidden.veil, unveil: hidden.unveil,
    describe: function (request) {
      var el = nodes.get(request.node);
      return { element: nodes.describe(el), visible: kinds.visible(el) };
    },
    watch: function () {
      changes.start();
      return true;
    },
    lend: function (request) {
      dom.lend(nodes.get(request.node));
      return true;
    }
  };

  return function (request) {
    var stale = !!request.doc && request.doc !== doc;
    var url = ("" + location.href).replace(/^(data:|about:)[\s\S]*/, "$1");
    /** @type {string[] | undefined} */
    var passwords;
    try {
      if (stale) throw problem({ kind: "replaced" });
      // The engine wants the element itself, to look into a frame or to give it files.
      if (request.op === "element") return nodes.any(request.node);
      if (request.unguards) guard.release();
      // Another reading may have come between two chunks of this one.
      var resumed = request.resume === reading;
      if (!resumed) dom.refresh();
      if (!resumed) reading++;
      if (request.scans) passwords = hidden.passwords();
      chunks.begin(!!request.pauses, resumed);
      var value = operations[request.op](/** @type {never} */ (request));
      chunks.begin(false, false);
      return util.encode({ doc: doc, url: url, passwords: passwords, value: value });
    } catch (error) {
      if (request.op === "element") return null;
      var paused = error === chunks.PAUSE;
      chunks.begin(false, paused);
      if (paused) return util.encode({ doc: doc, resume: reading });
      var thrown = /** @type {any} */ (error);
      return util.encode({ doc: doc, url: url, problem: thrown.report || { kind: "fault", message: "" + thrown.message } });
    }
  };
}
