// The entry point of the polyfills, which do in the page what a protocol has no command for.

import * as files from "./files.js";
import { synthetic } from "./synthetic.js";

/** @param {engine.PolyfillRequest} request @param {any} [element] */
export default function handle(request, element) {
  switch (request.op) {
    case "arm": return files.arm();
    case "asked": return files.asked();
    case "receive": return files.receive(request);
    case "give": return files.give(request, request.chooser ? files.openChooser() : element);
    case "synthesize": return synthetic(request);
  }
}
