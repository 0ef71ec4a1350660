// The functions that the server calls.

/**
 * Returns a function's result as JSON text, which crosses to the server faster than objects do.
 * @param {(...args: never[]) => unknown} run
 */
function asJSON(run) {
  return async (/** @type {never[]} */ ...args) => JSON.stringify((await run(...args)) ?? null);
}

const valued = {
  identity: () => ({ url: location.href, origin }),
  read, endWatch, adopt, beginStillness, endStillness, nextFrame,
  fieldsWithin, veil,
  inspect, linksTo, widerText, focused,
  aim, centre, throughFrame, scrollPane,
  guardPointer, guardAround, pointerCame, guardKeys, endGuard, holdInput, releaseInput,
  beginTyping, pasteCode, searchFieldOf, commit, awaitSuggestions, typeSecret, setPicked, findOption, chooseOption,
  typeAtOnce: (/** @type {number} */ id, /** @type {string} */ text) => typeAtOnce(elementOf(id), text),
  readBack: (/** @type {number} */ id) => ({ value: valueOf(elementOf(id)), checked: isChecked(elementOf(id)) }),
  beginGesture, awaitQuiet, awaitChange,
  leave: () => location.replace("about:blank"),
};

const api = {
  ...Object.fromEntries(Object.entries(valued).map(([name, run]) => [name, asJSON(run)])),
  element: elementOf,
  alone: (/** @type {number} */ id) => [elementOf(id)],
  drawn: (/** @type {number} */ id) => standInFor(elementOf(id)) ?? elementOf(id),
  listenerRoots: () => listenerRoots.splice(0),
  frameElements: () => queryMarkup(FRAMES),
  takeSuspects,
};
