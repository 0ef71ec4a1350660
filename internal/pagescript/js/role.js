// Which elements a person would act on, and as what.

const CONTROL_ROLES = new Set(
  `button link checkbox radio switch textbox searchbox combobox listbox option menuitem menuitemcheckbox
  menuitemradio tab treeitem slider spinbutton`.split(/\s+/),
);
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", checkbox: "checkbox", radio: "radio",
  range: "slider", number: "spinbutton", search: "searchbox", file: "file", color: "color", date: "date",
  time: "time", month: "month", week: "week", "datetime-local": "datetime", hidden: "",
};
/** @type {Record<string, string>} */
const REGION_TAGS = { header: "header", nav: "nav", main: "main", aside: "aside", footer: "footer", search: "search" };
/** @type {Record<string, string>} */
const REGION_ROLES = { banner: "header", navigation: "nav", main: "main", complementary: "aside", contentinfo: "footer", search: "search" };
const TEXT_TYPES = new Set(["text", "password", "email", "tel", "url", "search", "number"]);
const PICKED_TYPES = new Set(["date", "time", "month", "week", "datetime-local", "range", "color"]);
const FRAMES = "iframe,frame,embed,object,fencedframe";
const DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";

/** @type {WeakSet<Element>} Elements with a click listener, which the server hands in. */
const listening = new WeakSet();

/** @param {Element} element */
function ariaRole(element) {
  return element.getAttribute("role")?.trim().split(" ", 1)[0] ?? "";
}

/**
 * The role of an element that says it is a control, or "".
 * @param {Element} element
 */
function declaredRole(element) {
  const role = ariaRole(element);
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  // Select2 gives this role to the span that shows its choice.
  if (role === "textbox" && !isField(element) && element.parentElement?.closest("[role=combobox]")) return "";
  if (CONTROL_ROLES.has(role)) return role;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  switch (element.localName) {
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    default:
      return element.hasAttribute("contenteditable") && isEditor(element) ? "textbox" : "";
  }
}

/**
 * Why an element without a role seems to take clicks, or "".
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} outerCursor
 * @returns {"" | "pointer" | "listener" | "draggable"}
 */
function clickHint(element, style, outerCursor) {
  if (element === document.body || element === document.documentElement) return "";
  if (element instanceof HTMLLabelElement && (element.control || (element.id && scopeOf(element).querySelector(`[aria-labelledby~="${CSS.escape(element.id)}"]`)))) return "";
  const cursor = style.cursor;
  if (element.getAttribute("draggable") === "true" || (cursor !== outerCursor && /^(grab|move)$/.test(cursor))) return "draggable";
  if (cursor === "pointer" && outerCursor !== "pointer") return "pointer";
  if (listening.has(element) || element.hasAttribute("onclick")) return "listener";
  const list = element.localName === "li" && element.parentElement;
  return list && listening.has(list) ? "listener" : "";
}

/** @param {Element} element */
function roleOf(element) {
  if (element.matches(FRAMES)) return "frame";
  if (element === document.documentElement) return "pane";
  const declared = declaredRole(element);
  if (declared) return declared;
  if (element.localName === "a") return "link";
  if (element.localName === "tr" || ariaRole(element) === "row") return "row";
  const style = getComputedStyle(element);
  if (scrolls(element, style)) return "pane";
  return clickHint(element, style, "") === "draggable" ? "draggable" : "clickable";
}

/**
 * The drawn controls inside an element; null if it is too large to be one control itself.
 * @param {Element} element
 */
function innerControls(element) {
  if (!element.firstElementChild && !rootOf(element)) return [];
  const inside = descendants(element, 150);
  if (inside.length === 150) return null;
  const declared = declaredRole(element) !== "";
  const cursor = getComputedStyle(element).cursor;
  return inside.filter((inner) => {
    if (!inner.checkVisibility()) return false;
    if (declaredRole(inner) || inner.matches(FRAMES)) return true;
    return !declared && cursor !== "pointer" && clickHint(inner, getComputedStyle(inner), cursor) !== "";
  });
}

/**
 * The landmark that an element opens, or "".
 * @param {Element} element
 */
function regionOf(element) {
  const region = REGION_ROLES[ariaRole(element)] ?? REGION_TAGS[element.localName];
  if (typeof region !== "string") return "";
  const ofSection = (region === "header" || region === "footer") && element.parentElement?.closest(`article,section,main,${DIALOGS}`);
  return ofSection ? "" : region;
}

/** @param {Element} element */
function headingLevel(element) {
  if (ariaRole(element) === "heading") return Math.min(6, Number(element.getAttribute("aria-level")) || 2);
  return /^h[1-6]$/.test(element.localName) ? Number(element.localName[1]) : 0;
}

/**
 * How a control takes a value.
 * @param {Element} element
 * @returns {"" | "text" | "editor" | "picked" | "toggle" | "select" | "list" | "file"}
 */
function entryOf(element) {
  if (element instanceof HTMLSelectElement) return "select";
  if (codeEditorOf(element)) return "editor";
  if (element instanceof HTMLTextAreaElement) return "text";
  if (element instanceof HTMLInputElement) {
    if (TEXT_TYPES.has(element.type)) return element.matches("[readonly],[aria-readonly=true]") && ariaRole(element) === "combobox" ? "list" : "text";
    if (PICKED_TYPES.has(element.type)) return "picked";
    if (element.type === "file") return "file";
  }
  if (isEditor(element)) return "editor";
  const role = declaredRole(element);
  if (/checkbox|radio|switch/.test(role)) return "toggle";
  return role === "combobox" || role === "listbox" || element.getAttribute("aria-haspopup") === "listbox" ? "list" : "";
}

/**
 * True for a control whose value could be a secret.
 * @param {Element} element
 */
function isField(element) {
  if (element instanceof HTMLInputElement) return TEXT_TYPES.has(element.type) || PICKED_TYPES.has(element.type);
  return element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement || isEditor(element) || codeEditorOf(element) !== null;
}
