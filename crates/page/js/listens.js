// Tells the hooks of an element that had a click listener before they were installed.

/* exported listens */
/** @this {Element} */
function listens() {
  const hooks = /** @type {any} */ (window).__webhelmHooks;
  if (typeof hooks === "function") hooks({ op: "listens", element: this });
}
