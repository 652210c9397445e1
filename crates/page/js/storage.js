// Changes the local storage of one origin, and gives what it then holds.

import * as util from "./util.js";

/** @param {protocol.StorageChange} request */
export default function storage(request) {
  if (location.protocol + "//" + location.host !== request.origin) return null;
  const items = [];
  const store = window.localStorage;
  for (let i = 0; store && i < request.remove.length; i++) store.removeItem(request.remove[i]);
  for (let i = 0; i < request.set.length; i++) store.setItem(request.set[i].name, request.set[i].value);
  for (let i = 0; store && i < store.length; i++) items.push({ name: store.key(i), value: store.getItem("" + store.key(i)) });
  return util.encode(items);
}
