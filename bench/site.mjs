// The pages that are measured, on loopback, and what they were sent.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

const RUST_DOCS = join(execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim(), "share/doc/rust/html");
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** @typedef {{name: string, kind: "textbox" | "combobox" | "checkbox", value: string}} Field */
/** @type {Field[]} */
export const FIELDS = [
  { name: "Name", kind: "textbox", value: "Test Customer" },
  { name: "Email", kind: "textbox", value: "customer@example.com" },
  { name: "Phone", kind: "textbox", value: "5550100" },
  { name: "Country", kind: "combobox", value: "Norway" },
  { name: "Urgent", kind: "checkbox", value: "true" },
  { name: "Notes", kind: "textbox", value: "Leave it at the door" },
];

/** @param {number} count @param {(number: number) => string} each */
export function repeat(count, each) {
  return Array.from({ length: count }, (_, index) => each(index + 1)).join("");
}

/** @param {number} rows */
export function table(rows) {
  const body = repeat(rows, (row) => `<tr><td>${row}<td>Item ${row}<td>${(row * 7) % 100}<td><button>Edit</button>`);
  return `<table><thead><tr><th>Id<th>Item<th>Stock<th>Action<tbody>${body}</table>`;
}

export const MENU = `<nav style="float: left"><ul>${repeat(40, (link) => `<li><a href="/section/${link}">Section ${link}</a>`)}</ul></nav>`;

const COUNTER = `${MENU}<h1>Counter</h1><p id=shown>Count is 0.</p><button id=add>Add one</button><script>
let count = 0;
add.onclick = (event) => { shown.textContent = "Count is " + (count += event.isTrusted || !!document.documentMode) + "."; };
onpagehide = () => navigator.sendBeacon("/clicks", count);</script>`;

const FORM = `${MENU}<h1>Order</h1><form action=/orders method=post>
<p><label>Name <input name=Name></label><p><label>Email <input name=Email type=email></label>
<p><label>Phone <input name=Phone type=tel></label>
<p><label>Country <select name=Country><option>Chile<option>Norway<option>Togo</select></label>
<p><label><input name=Urgent type=checkbox value=true> Urgent</label>
<p><label>Notes <textarea name=Notes></textarea></label><p><button>Send</button></form>`;

export class Site {
  /** @type {Record<string, string>} */
  pages = { "/": COUNTER, "/form": FORM, "/table": table(5000), "/blank": "<p>Blank" };
  /** The bodies that each path was sent, or an empty text for each time that it was fetched. @type {Record<string, string[]>} */
  asked = {};
  /** When each of those came. @type {Record<string, number[]>} */
  times = {};
  /** How many milliseconds each answer takes. */
  delay = 0;
  #server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://site").pathname;
    const visits = (this.asked[path] ??= []).push(await text(request));
    (this.times[path] ??= []).push(performance.now());
    if (this.delay) await pause(this.delay);
    const page = path === "/orders" ? `${MENU}<h1>Receipt ${visits}.</h1>` : this.pages[path];
    const body = page
      ? `<!doctype html><meta charset=utf-8><title>Shop</title><link rel=icon href="data:,">${page}`
      : await readFile(join(RUST_DOCS, normalize(path))).catch(() => "");
    response.writeHead(body || path === "/clicks" ? 200 : 404, { "content-type": TYPES[page ? ".html" : extname(path)] ?? "text/plain" });
    response.end(body);
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    return this;
  }

  /** @param {string} path */
  url(path) {
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}${path}`;
  }
}
