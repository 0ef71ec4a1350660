// Stops input events that are about to reach the wrong element. A check before
// the press is not enough: the page can move between the check and the event.

/**
 * @typedef {object} Delivery
 * @property {boolean} began The first event reached the control.
 * @property {boolean} completed The click, key or text reached it.
 * @property {boolean} stopped An event was kept from another element.
 * @property {boolean} changed It was no longer the control that had been judged.
 */

/** @type {Delivery} */
let delivery = { began: false, completed: false, changed: false, stopped: false };
let guardTimer = 0;
/** @type {(() => boolean) | null} Tells whether a control has acted on a press alone. */
let actedOnPress = null;

/**
 * @param {((event: Event) => boolean) | null} allows
 */
function setGuard(allows) {
  clearTimeout(guardTimer);
  early.guard = allows && ((event) => {
    if (!event.isTrusted || allows(event)) return;
    delivery.stopped = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  if (!allows) return;
  actedOnPress = null;
  delivery = { began: false, completed: false, changed: false, stopped: false };
  // A server that dies in mid-gesture must not leave the page deaf to the operator.
  guardTimer = setTimeout(() => setGuard(null), 15000);
}

/**
 * The element that an event is aimed at, inside closed shadow roots too.
 * @param {MouseEvent} event
 */
function pointerTarget(event) {
  const target = event.composedPath()[0];
  if (!(target instanceof Element)) return null;
  return closedRoots.has(target) ? elementAt(event.clientX, event.clientY) : target;
}

/**
 * @param {{id: number, seal: number, strict: boolean}} judged
 * @param {string} last The event that completes the gesture.
 */
function guardPointer({ id, seal, strict }, last) {
  const control = elementOf(id);
  const expanded = control.ariaExpanded;
  let released = false;
  setGuard((event) => {
    if (!(event instanceof MouseEvent)) return true;
    const target = pointerTarget(event);
    if (!delivery.began && event.type !== "pointerdown") return false;
    if (reaches(control, target) !== "itself") return false;
    if ((!delivery.began || event.type === "pointerdown" || event.type === "click") && sealOf(control, strict) !== seal) delivery.changed = true;
    if (delivery.changed) return false;
    delivery.began = true;
    released ||= event.type === "pointerup";
    if (event.type === last) {
      delivery.completed = true;
      setGuard(null);
    }
    return true;
  });
  // Menus open, and their options go, before the click that would follow.
  actedOnPress = () => control.ariaExpanded !== expanded || (!control.checkVisibility() && (released || /^(option|menuitem)/.test(ariaRole(control))));
}

/** Keeps a press that is meant for one of this document's frames from landing here. */
function guardAround() {
  setGuard((event) => !(event instanceof MouseEvent));
}

/** Tells whether the pointer has moved over this document since the last time of asking. */
function pointerCame() {
  const came = early.pointerMoved;
  early.pointerMoved = false;
  return came;
}

/**
 * Focuses a control and lets keys and text through only to it.
 * @param {{id: number, seal: number, strict: boolean}} judged
 * @param {"keydown" | "beforeinput"} counted The event that delivers the gesture.
 */
function guardKeys({ id, seal, strict }, counted) {
  const control = elementOf(id);
  if (sealOf(control, strict) !== seal) throw new Error("polder:gone");
  typedInto.add(control);
  const hasFocus = () => (control === document.body ? focusedElement() === control : holds(control, focusedElement()));
  if (!hasFocus() && control instanceof HTMLElement) control.focus();
  setGuard((event) => {
    if (event instanceof MouseEvent) return true;
    // Undo reaches back into other fields, whatever has the focus.
    const target = event.composedPath()[0];
    const elsewhere = event.type === "beforeinput" && target instanceof Element && (control === document.body ? target !== control : !holds(control, target) && !holds(target, control));
    if (event.type === "keyup" && delivery.began) return true;
    if (!hasFocus() || elsewhere) {
      if (event.type === "textInput" || event.type === "keypress") delivery.completed = false;
      return false;
    }
    if (event.type === "keydown" && counted === "keydown" && sealOf(control, strict) !== seal) delivery.changed = true;
    if (delivery.changed || (!delivery.began && event.type !== "keydown" && counted === "keydown")) return false;
    if (event.type === counted) delivery.began = delivery.completed = true;
    return true;
  });
}

function endGuard() {
  setGuard(null);
  delivery.completed ||= delivery.began && !delivery.changed && !!actedOnPress?.();
  return delivery;
}

/** The element that has the focus, and whether it is a frame. */
function focused() {
  const element = focusedElement() ?? document.documentElement;
  return { id: idOf(element), frame: element.matches(FRAMES) };
}

/** @type {typeof early.guard} */
let hold = null;

/** Keeps from the page what the operator was typing elsewhere when its tab came to the front, until they click in it. */
function holdInput() {
  const since = performance.now();
  setGuard((event) => {
    if (event.type !== "pointerdown" || performance.now() - since < 1000) return false;
    setGuard(null);
    return true;
  });
  hold = early.guard;
}

function releaseInput() {
  if (early.guard === hold) setGuard(null);
}
