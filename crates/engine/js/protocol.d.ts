// Made from src/scripts.rs: WEBHELM_UPDATE=1 cargo test --lib protocol

declare namespace engine {
type Errand = { 
/**
 * For the script that comes with it.
 */
argument: unknown, 
/**
 * Whether it is meant for a top frame. Some drivers run there what they cannot run in a child.
 */
top: boolean, 
/**
 * The document that the driver is taken to be in. In any other, nothing runs.
 */
within: string | null, 
/**
 * A parked promise to wait for, for at most `slice` milliseconds.
 */
promise: number | null, slice: number, 
/**
 * The driver is IE's: the report is one string, and a parked promise is only looked at.
 */
serial: boolean, 
/**
 * An element that such a report has named, to return alone.
 */
held: string | null, };

type PolyfillRequest = { "op": "arm" } | { "op": "receive", file: number, first: boolean, base64: string, } | { "op": "give", files: Array<GivenFile>, chooser: boolean, } | { "op": "synthesize", steps: Array<Step>, };

type GivenFile = { name: string, media_type: string, };

type InputRequest = { "op": "play", steps: Array<Step>, } | { "op": "look" } | { "op": "withdraw" };

type Step = { type: StepKind, init: Required<MouseEventInit & WheelEventInit & KeyboardEventInit>, 
/**
 * What a key types, or what is inserted.
 */
text: string | null, };

type StepKind = "move" | "down" | "up" | "wheel" | "keydown" | "keyup" | "insert";
}
