// The first part of a stand-in for Trident: it takes away what a document mode lacks.
//
// The suite's pages are written for today's browsers, so things are away only while webhelm's own code runs: inside
// `trident.run`, and in the timers and listeners that are set from there. The mode is that of the page's
// X-UA-Compatible tag, or else `trident.usualMode`.

/* exported trident */
const trident = (() => {
  const { defineProperty, getOwnPropertyDescriptor } = Object;
  const query = Document.prototype.querySelector;
  let stated;
  let outer;
  try {
    outer = parent === window ? undefined : parent.__trident;
  } catch {
    // It is of another origin.
  }
  /** A script reaches into the frames of its own origin, so they share this. */
  const now = outer?.now ?? { old: false };

  function within(wanted, work) {
    const before = now.old;
    now.old = wanted;
    try {
      return work();
    } finally {
      now.old = before;
    }
  }

  const self = {
    faults: [],
    /** Reads of the DOM in the present script. IE asks the person whether to stop one that runs too long. */
    work: 0,
    now,
    old: () => now.old,
    run: (work) => within(true, work),
    modern: (work) => within(false, work),
    /** Whether the page itself was written for IE. */
    stated: () => (stated ??= self.modern(() => Number(/\d+/.exec(query.call(document, "meta[http-equiv=X-UA-Compatible]")?.content)))),
    mode: () => self.stated() || self.usualMode,

    /** Gives a property another value for our code, in modes below `until`. */
    change(owner, name, until, read) {
      const real = getOwnPropertyDescriptor(owner, name) ?? {};
      defineProperty(owner, name, {
        configurable: true,
        get() {
          const usual = () => (real.get ? real.get.call(this ?? window) : real.value);
          return now.old && self.mode() < until ? self.modern(() => read(this, usual)) : usual();
        },
        set(value) {
          if (real.set) real.set.call(this ?? window, value);
          else if ((this ?? window) === owner) real.value = value;
          else defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true });
        },
      });
    },

    /** The same for a method. The replacement gets the real one first. */
    replace(owner, name, until, replacement) {
      const real = owner[name];
      const method = function (...args) {
        return self.modern(() => replacement.call(this, (...given) => real.apply(this, given), ...args));
      };
      self.change(owner, name, until, () => method);
    },
  };

  const fields = [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement, HTMLButtonElement].map((kind) => kind.prototype);
  const owners = [
    window, Object, Array, Date, ...fields,
    ...[Array, String, Function, Date, EventTarget, Node, Element, HTMLElement, Document, CharacterData, Event, HTMLLabelElement, HTMLIFrameElement].map((kind) => kind.prototype),
  ];
  const firstIn = {
    8: "JSON querySelector querySelectorAll hasAttribute contentDocument localStorage console Element HTMLElement",
    9: `forEach map filter some every reduce keys create bind isArray now toISOString toJSON defineProperty Node
      getOwnPropertyDescriptor getPrototypeOf addEventListener removeEventListener dispatchEvent createEvent
      getComputedStyle textContent getElementsByClassName innerWidth innerHeight pageXOffset pageYOffset getSelection
      createRange createTreeWalker nextElementSibling previousElementSibling firstElementChild localName selectionStart
      selectionEnd setSelectionRange performance compareDocumentPosition`,
    10: "classList files trim requestAnimationFrame matchMedia validity validationMessage FileReader required",
    11: "dataset MutationObserver Map Set WeakMap devicePixelRatio",
    Infinity: `Promise fetch Symbol Proxy Reflect WeakRef WeakSet Event closest labels control evaluate matches includes from
      getRootNode isConnected shadowRoot assignedSlot composedPath checkVisibility scrollingElement getAnimations
      documentURI EventTarget`,
  };
  const absent = Object.entries(firstIn).flatMap(([mode, names]) => names.split(/\s+/).map((name) => [Number(mode), name]));
  absent.push([9, "indexOf", Array.prototype], [9, "lastIndexOf", Array.prototype], [Infinity, "scrollTo", Element.prototype]);
  /** The other parts need the real things as they install themselves. */
  self.hide = () => {
    for (const [mode, name, only] of absent) {
      for (const owner of only ? [only] : owners) if (getOwnPropertyDescriptor(owner, name)) self.change(owner, name, mode, () => undefined);
    }
  };
  return self;
})();
