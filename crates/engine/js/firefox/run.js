// Calls a function for the console actor, which loses the reason of a rejection. The result's first line tells what no
// event does: whether a file chooser has opened, and the address.

/* exported run */
/** @param {(argument: unknown) => any} script @param {unknown} argument */
function run(script, argument) {
  /** @param {string} outcome @param {unknown} value */
  function told(outcome, value) {
    var polyfills = /** @type {any} */ (window).__webhelmPolyfills;
    return outcome + " " + (polyfills ? polyfills({ op: "asked" }) : "") + " " + location.href + "\n" + value;
  }
  /** @param {unknown} value */
  var gave = (value) => (typeof value === "string" ? told("string", value) : told("null", ""));
  /** @param {unknown} error */
  var threw = (error) => told("error", error);
  try {
    var result = script(argument);
    return result && typeof result.then === "function" ? result.then(gave, threw) : gave(result);
  } catch (error) {
    return threw(error);
  }
}
