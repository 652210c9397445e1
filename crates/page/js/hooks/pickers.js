// Stands in for the pickers of the File System Access API, which no engine can answer. A file to open comes through a file
// input's chooser, and one that is written becomes a download.

import { patch } from "./patch.js";
import { replace } from "./prompts.js";

/** A handle whose file is downloaded when it has been written. @param {File} first */
function handle(first) {
  let file = first;
  const granted = () => Promise.resolve("granted");
  /** @param {{keepExistingData?: boolean}} [options] */
  function createWritable(options) {
    let content = new Blob(options && options.keepExistingData ? [file] : []);
    let at = 0;
    /** @param {any} chunk */
    function write(chunk) {
      const order = /^(write|seek|truncate)$/.test(chunk.type) && !(chunk instanceof Blob) ? chunk : { type: "write", data: chunk };
      const data = new Blob(order.type === "write" ? [order.data] : []);
      at = typeof order.position === "number" ? order.position : at;
      const from = order.type === "truncate" ? order.size : at;
      const gap = new Uint8Array(order.type === "seek" ? 0 : Math.max(0, from - content.size));
      content = new Blob([content.slice(0, from), gap, data, order.type === "truncate" ? "" : content.slice(from + data.size)]);
      at = order.type === "truncate" ? Math.min(at, from) : at + data.size;
      return Promise.resolve();
    }
    function close() {
      const link = document.createElement("a");
      link.href = URL.createObjectURL((file = new File([content], first.name)));
      link.download = first.name;
      link.click();
    }
    const stream = /** @type {any} */ (new WritableStream({ write, close }));
    stream.write = write;
    stream.seek = /** @param {number} position */ (position) => write({ type: "seek", position });
    stream.truncate = /** @param {number} size */ (size) => write({ type: "truncate", size });
    return Promise.resolve(stream);
  }
  return { kind: "file", name: first.name, getFile: () => Promise.resolve(file), createWritable, queryPermission: granted, requestPermission: granted };
}

replace(window, "showSaveFilePicker", (args) => Promise.resolve(handle(new File([], (args[0] && args[0].suggestedName) || "download"))));
replace(window, "showOpenFilePicker", (args) => new Promise((resolve) => {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = !!args[0] && !!args[0].multiple;
  input.onchange = () => {
    const handles = [];
    for (let i = 0; input.files && i < input.files.length; i++) handles.push(handle(input.files[i]));
    resolve(handles);
  };
  input.click();
}));

// A file that a script has dropped has no entry, and no handle.
const item = window.DataTransferItem && DataTransferItem.prototype;
patch(item, "webkitGetAsEntry", (original, self, args) => {
  const entry = original.apply(self, args);
  const file = !entry && isScripted() && self.getAsFile();
  return file ? { isFile: true, isDirectory: false, name: file.name, fullPath: "/" + file.name, file: /** @param {Function} give */ (give) => give(file) } : entry;
});
patch(item, "getAsFileSystemHandle", (original, self, args) => isScripted() && self.getAsFile() ? Promise.resolve(handle(self.getAsFile())) : original.apply(self, args));

function isScripted() {
  return !!window.event && window.event.type === "drop" && !window.event.isTrusted;
}
