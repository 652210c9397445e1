// The entry point of the polyfills, which do in the page what a protocol has no command for.

/* exported install */

/** @returns {(request: any, element?: any) => unknown} */
function install() {
  return function (request, element) {
    switch (request.op) {
      case "arm": return files.arm();
      case "asked": return files.asked();
      case "receive": return files.receive(request);
      case "give": return files.give(request, request.chooser ? files.chooser() : element);
      case "synthesize": return synthetic(request);
    }
  };
}
