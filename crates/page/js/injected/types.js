// The types that the injected script and both DOM adapters share.

/** @typedef {HTMLElement & Record<string, any>} El */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @template T @typedef {{get(node: El): T | undefined, set(node: El, value: T): unknown}} Store */
/** @template {keyof protocol.Requests} Op @typedef {protocol.Requests[Op]} Asked */
/** @template {keyof protocol.Replies} Op @typedef {protocol.Replies[Op]} Reply */
/** @typedef {protocol.Facts} Facts */
/** @typedef {protocol.Point} Point */
