// Made from src/protocol: WEBHELM_UPDATE=1 cargo test --lib protocol

declare namespace protocol {
  interface Requests {
    find: { locator: Query, };
    controls: { };
    frames: { };
    describe: { node: number, };
    focused: { };
    under: { point: Point, };
    lend: { node: number, };
    purpose: { node?: number, by: Trigger | null, access: string | null, };
    aim: { node: number, enabled: boolean, field: boolean, centre: boolean, };
    spot: { node: number, };
    through: { node: number, point: Point, test: boolean, reveal: boolean, };
    carry: { node: number, from: Point, point: Point | null, goal: number | null, };
    guard: { node: number, synthetic: boolean, };
    prepare: { node: number, synthetic: boolean, };
    hovered: { node: number, };
    pressed: { node: number, };
    verdict: { node: number, };
    release: { node: number, };
    inspect: { node: number, widgets: boolean, };
    value: { node: number, secret_too: boolean, };
    focus: { node: number, select: Caret | null, };
    blur: { node: number, };
    choose: { node: number, indexes: Array<number>, };
    set: { node: number, value: string, };
    commit: { node: number, };
    submitter: { node: number, };
    select: { node: number, text: string, };
    before: { node: number, };
    options: { node: number, };
    chosen: { node: number, };
    calendar: { node: number, day: number, };
    readouts: { node: number, };
    readout: { node: number, place: number, };
    conceal: { node: number, stand_in: string, };
    snapshot: { node?: number, budget: number, skip: number, ranked: boolean, fill: boolean, find: string | null, test_ids: boolean, };
    watch: { };
    read: { node?: number, format: Format, attribute: string | null, only_shown: boolean, };
    progress: { signs: boolean, };
    survey: { node?: number, };
    rows: { node: number, after: number | null, most: number, };
    turn: { node: number, way: Direction, x: number, after: number | null, };
    pager: { node: number, };
    findGrid: { node?: number, };
    grid: { node: number, rows: number, };
    scroll: { node?: number, edge: Edge | null, dx: number, dy: number, };
    reveal: { node: number, };
    metrics: { };
    marks: { };
    annotate: { node?: number, labels: Array<Caption>, };
    veil: { frames: Array<number>, pieces: Array<string>, fields: boolean, ms: number, };
    unveil: { };
  }

  interface Replies {
    find: Found;
    controls: Array<Control>;
    frames: Array<ListedFrame>;
    describe: Described;
    focused: Facts | null;
    under: Under;
    lend: boolean;
    purpose: Purpose;
    aim: Aim;
    spot: Point | null;
    through: Point;
    carry: boolean;
    guard: Guard;
    prepare: [Point, Guard] | null;
    hovered: boolean;
    pressed: boolean;
    verdict: Verdict;
    release: boolean;
    inspect: Inspected;
    value: ReadBack;
    focus: boolean;
    blur: boolean;
    choose: boolean;
    set: string;
    commit: boolean;
    submitter: Facts | null;
    select: number | null;
    before: boolean;
    options: ShownOptions;
    chosen: ReadBack;
    calendar: Calendar | null;
    readouts: Array<string>;
    readout: boolean;
    conceal: boolean;
    snapshot: Walked;
    watch: boolean;
    read: Pieces;
    progress: Progress;
    survey: Candidate | null;
    rows: Stretch;
    turn: Turned;
    pager: Pager | null;
    findGrid: Candidate | null;
    grid: GridRows | null;
    scroll: ScrollOutcome;
    reveal: [Point, Point];
    metrics: Metrics;
    marks: Array<Marked>;
    annotate: boolean;
    veil: number;
    unveil: number;
    arm: boolean;
    wait: Status;
    drawn: boolean;
    alive: boolean;
    halt: boolean;
    late: boolean;
  }

  type HookRequest =
    | { op: "arm", if_idle: boolean, }
    | { op: "wait", slice: number, ahead: boolean, }
    | { op: "drawn", }
    | { op: "alive", }
    | { op: "halt", }
    | { op: "late", };

  type Aim = { point?: Point | null, scrolled: boolean, };
  type Calendar = { title: string, back?: Facts | null, on?: Facts | null, year?: Facts | null, day?: Facts | null, };
  type Candidate = { element: Facts, weight: number, };
  type Caption = { node: number, text: string, };
  type Caret = "all" | "end";
  type Cell = { key: Key, text: string, };
  type Choice = { label: string, value: string, disabled: boolean, element?: Facts | null, };
  type Column = { key: Key, name: string, };
  type Complaint = { field: Facts, message: string, };
  type Control = { element: Facts, aliases: Array<string>, };
  type DateHints = { format: string, picker: boolean, };
  type Described = { element: Facts, visible: boolean, };
  type Direction = "start" | "on" | "back" | "across";
  type Edge = "top" | "bottom";
  type Evaluated = { type?: string, value?: unknown, thrown?: string, complaint?: string, };
  type Evaluation = { hooks: string | null, literal: boolean, bodies: Array<string>, };
  type Facts = { id?: number, kind: string, name: string, value?: string, state: Array<string>, options?: Array<string>, count?: number, row?: string, test_id?: string, code?: boolean, first_box?: boolean, };
  type Format = "text" | "markdown" | "html" | "value" | "attribute";
  type Found = { visible: boolean, rank: number, count: number, matches: Array<Facts>, frames: Array<ListedFrame>, };
  type Gap = { noun: string, count: number, };
  type GridRows = { id: string | null, columns: number, rows: Array<Array<string>>, headers: Array<string>, total: number, notes: Array<string>, virtual: boolean, };
  type Guard = { stops: boolean, rests_at?: Point | null, };
  type Inspected = { element: Facts, way?: Way | null, type: string, readonly: boolean, multiple: boolean, max_length?: number | null, choices: Array<Choice>, list?: List | null, dates?: DateHints | null, point?: Point | null, };
  type Item = { name: string, value: string, };
  type Key = number | string;
  type Label = { kind: string, text: string, hint?: boolean, };
  type Line = { anchor?: number, depth: number, row?: boolean, fresh?: boolean, parts?: Array<Part>, gap?: Gap | null, };
  type List = { opener: Facts, open: boolean, };
  type ListedFrame = { element: Facts, visible: boolean, aliases: Array<string>, src: string, };
  type Marked = { element: Facts, from: Point, to: Point, };
  type Metrics = { x: number, y: number, width: number, height: number, page_width: number, page_height: number, ratio: number, };
  type Pager = { next?: Facts | null, appends: boolean, back?: Facts | null, stated?: number | null, says: string, };
  type Part = null | string | Facts;
  type Pieces = { pieces: Array<string>, frames: Array<Facts>, };
  type Point = { x: number, y: number, };
  type Problem = { "kind": "replaced" } | { "kind": "gone" } | { "kind": "changed", now: Facts, } | { "kind": "hidden" } | { "kind": "disabled" } | { "kind": "moving" } | { "kind": "option" } | { "kind": "unreachable" } | { "kind": "covered", by: Facts, selector: string, } | { "kind": "crowded", by: Facts, } | { "kind": "astray", by: Facts, } | { "kind": "outside", width: number, height: number, } | { "kind": "unfocused", instead?: Facts, } | { "kind": "format" } & ValueFormat | { "kind": "secret" } | { "kind": "attribute", present: Array<string>, } | { "kind": "syntax", message: string, } | { "kind": "fault", message: string, };
  type Progress = { ready: boolean, elements: number, chars: number, sample: string, url: string, busy?: string, usable?: boolean, password?: boolean, };
  type Purpose = { labels: Array<Label>, submits: boolean, downloads: boolean, editing: boolean, secret: boolean, dialog: string, language: string, page_text: string, command: boolean, };
  type Query = { by: string, value: string, name?: string, cased: boolean, };
  type ReadBack = { value: string, now?: string | null, element: Facts, };
  type Row = { order: number, cells: Array<Cell>, whole: boolean, };
  type ScrollOutcome = { "outcome": "scrolled", element?: Facts | null, moved: boolean, at: number, end: number, } | { "outcome": "frame", element: Facts, } | { "outcome": "fixed" };
  type ShownOptions = { choices: Array<Choice>, search?: Facts | null, };
  type Status = { waiting: boolean, stirred?: boolean, download?: boolean, pause?: number, busy: Array<string>, later?: Array<string>, };
  type StorageChange = { origin: string, set: Array<Item>, remove: Array<string>, };
  type Stretch = { columns: Array<Column>, rows: Array<Row>, gap: boolean, more: boolean, notes: Array<string>, stated?: number | null, width: number, virtual: boolean, };
  type Trigger = "pointer" | "enter" | "shift-enter" | "space" | "key";
  type Turned = { moved: boolean, next?: number | null, };
  type Under = { element: Facts, point: Point, };
  type ValueFormat = { input: string, min: string, max: string, step: string, };
  type Verdict = "landed" | "slipped" | "missed";
  type Walked = { title: string, lines: Array<Line>, matches: number, complaints: Array<Complaint>, touched: boolean, restyled: boolean, vanished: Array<number>, };
  type Way = "keys" | "toggle" | "select" | "value" | "file" | "list" | "slider" | "picked";
}
