// Installs a script in the page under a name, unless it is there, and returns it.

/* exported once */
/** @template T @param {string} name @param {() => T} make @returns {T} */
function once(name, make) {
  /** @type {any} */
  var global = window;
  if (!global[name]) {
    var installed = make();
    try {
      Object.defineProperty(global, name, { value: installed, configurable: true });
    } catch (es3) {
      global[name] = installed;
    }
  }
  return global[name];
}
