// Tells when the document has gone quiet after a gesture.

let mutationsAtGesture = 0;

function beginGesture() {
  watchRoot(document);
  survey.invalid = [];
  mutationsAtGesture = survey.mutations;
}

/** True while something fades or slides towards an end that is near. */
function isAnimating() {
  return document.getAnimations().some((animation) => {
    const timing = animation.effect?.getComputedTiming();
    const cosmetic = animation instanceof CSSTransition && /color|shadow|background|border|outline|fill|stroke/.test(animation.transitionProperty);
    return animation.playState === "running" && !cosmetic && Number(timing?.endTime) - Number(timing?.localTime) < 1000;
  });
}

/**
 * Resolves once nothing has changed for `quiet` milliseconds, or at the cap.
 * @param {number} quiet
 * @param {number} cap
 */
async function awaitQuiet(quiet, cap) {
  watchRoot(document);
  const began = performance.now();
  let [scrolled, lastMove] = [scrollY, began];
  for (;;) {
    const now = performance.now();
    if (scrollY !== scrolled || isAnimating()) [scrolled, lastMove] = [scrollY, now];
    const left = Math.max(lastMove, survey.lastMutation) + quiet - now;
    if (left <= 0 || now - began >= cap) {
      const invalid = [...new Set(survey.invalid)].filter((field) => field.isConnected && field.matches(":user-invalid"));
      return { quiet: left <= 0, mutated: survey.mutations !== mutationsAtGesture, invalid: invalid.map(idOf) };
    }
    await new Promise((resolve) => setTimeout(resolve, Math.min(left, 16)));
  }
}

/**
 * Resolves at the next change of the document, or at the cap.
 * @param {number} cap
 */
function awaitChange(cap) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => finish());
    const timer = setTimeout(() => finish(), cap);
    const finish = () => {
      observer.disconnect();
      clearTimeout(timer);
      resolve(null);
    };
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}
