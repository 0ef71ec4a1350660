// Runs before the page's own scripts, so that its listeners come first. It
// reads nothing: it only gives the other scripts a place at the head of the line.

/**
 * @typedef {object} Early
 * @property {((event: Event) => void) | null} guard Judges input events while a gesture is under way.
 * @property {WeakSet<Node>} passwords Inputs that once had type=password.
 * @property {Set<HTMLInputElement>} recentPasswords The last few, held even once the page has removed them.
 * @property {(input: HTMLInputElement) => void} notePassword
 * @property {(root: Node) => void} watchTypes
 */

/** @type {Early} */
const early = (/** @type {{polderEarly?: Early}} */ (globalThis).polderEarly ??= (() => {
  const types = new MutationObserver((records) => {
    for (const record of records) {
      if (record.oldValue?.toLowerCase() === "password") state.passwords.add(record.target);
    }
  });
  /** @type {Early} */
  const state = {
    guard: null,
    passwords: new WeakSet(),
    recentPasswords: new Set(),
    notePassword: (input) => {
      state.passwords.add(input);
      state.recentPasswords = new Set([...state.recentPasswords, input].slice(-20));
    },
    watchTypes: (root) => types.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true }),
  };
  state.watchTypes(document);
  // The operator may type a password, and show it, before the server first reads the page.
  addEventListener("input", (event) => {
    const input = event.composedPath()[0];
    if (input instanceof HTMLInputElement && input.type === "password") state.notePassword(input);
  }, true);
  const guarded = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput textInput";
  for (const type of guarded.split(" ")) addEventListener(type, (event) => state.guard?.(event), true);
  return state;
})());
