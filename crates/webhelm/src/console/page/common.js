// What every part of the console uses: the server's API, and elements. Text from the server only ever becomes a text node.

// The token leaves the address bar at once, and stays with this tab.
if (location.hash) {
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());

/** Longer than a slow double click. */
export const STEADY_MS = 800;

// The second click of a double click may land on what the first has moved under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

/** @param {string} route @param {object} [body] @returns {Promise<any>} */
export async function api(route, body) {
  const headers = { "X-Console-Token": sessionStorage.getItem("token") ?? "", "Content-Type": "application/json" };
  const answer = await fetch(`api/${route}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server does not answer. If it has stopped, run webhelm console for a new link.")));
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} base64 */
export const pictureUrl = (base64) => `data:image/png;base64,${base64}`;

/** Says what is wrong with the connection. Without an error, takes that away. @param {unknown} [error] */
export function showTrouble(error) {
  Object.assign(byId("trouble"), { hidden: !error, textContent: error instanceof Error ? error.message : "" });
}

/** Says why something that the person did has failed. Without a reason, takes that away. @param {unknown} [why] */
export function showFailure(why) {
  byId("failure").hidden = !why;
  byId("failed").textContent = why instanceof Error ? why.message : why;
}
byId("seen").onclick = () => showFailure();

/** @param {HTMLFormElement} form @param {() => unknown} work */
export function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    work();
  };
}

/** Makes an element's children those of a list. One that stays is not made anew, and so keeps the focus.
 * @template Item @template {HTMLElement} Child
 * @param {HTMLElement} parent @param {Item[]} items @param {(item: Item) => string} keyOf
 * @param {(item: Item) => Child} create @param {(child: Child, item: Item) => void} update */
export function mirror(parent, items, keyOf, create, update) {
  const known = new Map(/** @type {Child[]} */ ([...parent.querySelectorAll(":scope > [data-key]")]).map((child) => [child.dataset.key, child]));
  for (const item of items) {
    const child = known.get(keyOf(item)) ?? parent.appendChild(create(item));
    known.delete(child.dataset.key = keyOf(item));
    update(child, item);
  }
  for (const gone of known.values()) gone.remove();
}
