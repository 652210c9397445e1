// Made from src/scripts.rs: WEBHELM_UPDATE=1 cargo test --lib protocol

declare namespace engine {
type Errand = { 
/**
 * A document that gets the same one again only tells how it went.
 */
id: number, 
/**
 * One for each script that comes with it.
 */
arguments: unknown[], 
/**
 * Whether it is meant for a top frame. Some drivers run there what they cannot run in a child.
 */
top: boolean, 
/**
 * The document that the driver is taken to be in. In any other, nothing runs.
 */
within: string | null, 
/**
 * A parked promise to ask about, in place of scripts.
 */
promise: number | null, 
/**
 * How many milliseconds a promise may be awaited. The report then goes to a callback.
 */
slice: number | null, 
/**
 * The driver is IE's, so the report is one string.
 */
serial: boolean, 
/**
 * An element that such a report has named, to return alone.
 */
held: string | null, };

type PolyfillRequest = { "op": "arm" } | { "op": "asked" } | { "op": "receive", file: number, first: boolean, base64: string, } | { "op": "give", files: Array<GivenFile>, chooser: boolean, } | { "op": "synthesize", steps: Array<Step>, };

type GivenFile = { name: string, media_type: string, };

type InputRequest = { "op": "play", steps: Array<Step>, } | { "op": "look" } | { "op": "withdraw" };

type Step = { type: StepKind, init: Required<MouseEventInit & WheelEventInit & KeyboardEventInit>, 
/**
 * What a key types, or what is inserted.
 */
text: string | null, };

type StepKind = "move" | "down" | "up" | "wheel" | "keydown" | "keyup" | "insert";
}
