// The types that the scripts and both DOM adapters share.

type El = HTMLElement & Record<string, any>;
type Box = { left: number; top: number; right: number; bottom: number };
type Store<T> = { get(node: El): T | undefined; set(node: El, value: T): unknown };
type Asked<Op extends keyof protocol.Requests> = protocol.Requests[Op];
type Reply<Op extends keyof protocol.Replies> = protocol.Replies[Op];
type Facts = protocol.Facts;
type Point = protocol.Point;

interface Window {
  /** Elements that one of our scripts leaves for another. */
  __webhelmPicked?: El[];
}
