// Lets a long reading stop, and go on with the next request. IE asks the person whether to end a script that has run
// five million statements.
//
// A reading that goes on runs again from its start, and what it has done comes back from `keep` and `each`. So it must
// call those in the same order each time.

/* exported chunks */
var chunks = (function () {
  /** In calls to the legacy adapter, each of which stands for some tens of statements. */
  var ALLOWANCE = 30000;
  var PAUSE = { paused: true };

  var spent = 0;
  /** While this is true, the work cannot stop. */
  var whole = true;
  /** @type {{value: any}[]} */
  var stages = [];
  var stage = 0;

  /** @param {boolean} divisible Whether the request only reads. @param {boolean} resumed */
  function begin(divisible, resumed) {
    spent = stage = 0;
    whole = !divisible;
    if (!resumed) stages = [];
  }

  /** Runs work in one piece. @template T @param {() => T} work @returns {T} */
  function atOnce(work) {
    var outer = whole;
    whole = true;
    var result = work();
    whole = outer;
    return result;
  }

  /** A value that is made once, however often the reading goes on. @template T @param {() => T} make @returns {T} */
  function keep(make) {
    if (whole) return make();
    stages[stage] = stages[stage] || { value: atOnce(make) };
    return stages[stage++].value;
  }

  function tired() {
    return spent > ALLOWANCE && !whole && dom.divides;
  }

  /** Stops here, if it is time to. */
  function rest() {
    if (tired()) throw PAUSE;
  }

  /** Visits each item once, and returns the list that the visits add to. The list of items may grow meanwhile.
   * @template T @param {ArrayLike<T>} list @param {(item: T, out: any[], index: number) => unknown} visit */
  function each(list, visit) {
    var job = keep(function () { return { at: 0, out: /** @type {any[]} */ ([]) }; });
    for (var outer = whole; job.at < list.length; job.at++, spent++) {
      rest();
      whole = true;
      visit(list[job.at], job.out, job.at);
      whole = outer;
    }
    return job.out;
  }

  return {
    PAUSE: PAUSE, begin: begin, atOnce: atOnce, keep: keep, each: each, rest: rest, tired: tired,
    spend: function () { spent++; }
  };
})();
