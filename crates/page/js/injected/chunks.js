// Lets a long reading stop, and go on with the next request. IE asks the person whether to end a script that has run
// five million statements.
//
// A reading that goes on runs again from its start, and what it has done comes back from `keep` and `each`. So it must
// call those in the same order each time.

/** In calls to the legacy adapter, each of which stands for some tens of statements. */
const ALLOWANCE = 30000;
export const PAUSE = { paused: true };

let spent = 0;
/** While this is true, the work cannot stop. */
let whole = true;
/** @type {{value: any}[]} */
let stages = [];
let stage = 0;

/** @param {boolean} divisible Whether the request only reads. @param {boolean} resumed */
export function begin(divisible, resumed) {
  spent = stage = 0;
  whole = !divisible;
  if (!resumed) stages = [];
}

/** Runs work in one piece. @template T @param {() => T} work @returns {T} */
export function atOnce(work) {
  const outer = whole;
  whole = true;
  const result = work();
  whole = outer;
  return result;
}

/** A value that is made once, however often the reading goes on. @template T @param {() => T} make @returns {T} */
export function keep(make) {
  if (whole) return make();
  stages[stage] = stages[stage] || { value: atOnce(make) };
  return stages[stage++].value;
}

export function tired() {
  return spent > ALLOWANCE && !whole;
}

/** Stops here, if it is time to. */
export function rest() {
  if (tired()) throw PAUSE;
}

/** Visits each item once, and returns the list that the visits add to. The list of items may grow meanwhile.
 * @template T @param {ArrayLike<T>} list @param {(item: T, out: any[], index: number) => unknown} visit */
export function each(list, visit) {
  const job = keep(() => ({ at: 0, out: /** @type {any[]} */ ([]) }));
  for (let outer = whole; job.at < list.length; job.at++, spent++) {
    rest();
    whole = true;
    visit(list[job.at], job.out, job.at);
    whole = outer;
  }
  return job.out;
}

export function spend() {
  spent++;
}
