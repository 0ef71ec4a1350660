// A control's name, value and states. Names follow the accessible name
// computation, except that they never take in the value of a field.

const NAME_LIMIT = 200;
const OPTIONS_SHOWN = 8;

/**
 * @typedef {object} Control
 * @property {number} id
 * @property {string} role
 * @property {string} name
 * @property {string} [legible] Its name without the words that are hidden in it.
 * @property {string} [shows] Its visible text, where the name does not say it.
 * @property {string} [value]
 * @property {string[]} states
 * @property {string} [problem] Its validation message.
 * @property {string[]} [options]
 * @property {string} [link]
 * @property {number} row
 * @property {number} lead
 * @property {Box} [box]
 */

/** @param {Element} element */
function labelsOf(element) {
  const labelable = element.matches("input,select,textarea,button");
  // The labels property searches the whole document, which a table of check boxes cannot afford.
  const wrapper = labelable ? element.closest("label") : null;
  if (wrapper?.control === element && !element.id) return [wrapper];
  return labelable && element.id ? [...(/** @type {HTMLInputElement} */ (element).labels ?? [])] : [];
}

/**
 * The name that an author gave by ARIA or a label element.
 * @param {Element} element
 */
function givenName(element) {
  /** @param {Element[]} sources */
  const read = (sources) => squeeze(sources.map((source) => textOf(source, NAME_LIMIT, { spoken: true, hidden: !source.checkVisibility() })).join(" "));
  /** @param {Element} source */
  const showsChoice = (source) => ariaRole(element) === "combobox" && element.contains(source);
  return read(referenced(element, "aria-labelledby").filter((source) => !isField(source) && !showsChoice(source))) || attribute(element, "aria-label") || read(labelsOf(element));
}

/**
 * The name of the native list that a script has hidden, and drawn a combo box for.
 * @param {Element} combobox
 */
function replacedListName(combobox) {
  const list = [...lineage(combobox)].slice(0, 3).map((at) => at.previousElementSibling).find((before) => before?.matches("select"));
  return list && !isDrawn(list) ? givenName(list).replace(/\s*[:：]$/, "") : "";
}

/**
 * The text that a control shows on itself.
 * @param {Element} element
 */
function faceText(element) {
  if (element instanceof HTMLInputElement) {
    if (INPUT_ROLES[element.type] !== "button") return "";
    return attribute(element, "alt") || attribute(element, "value") || (element.type === "reset" ? "Reset" : element.type === "button" ? "" : "Submit");
  }
  return isField(element) ? "" : textOf(element, NAME_LIMIT);
}

/**
 * Classes, file names and sprite ids that say what the images in a control show.
 * @param {Element} element
 */
function iconsOf(element) {
  return [element, ...descendants(element, 12)].flatMap((part) => {
    const source = part.matches("img,use,input") ? attribute(part, "src") || attribute(part, "href") || attribute(part, "xlink:href") : "";
    const file = source.startsWith("data:") ? "" : (source.split("?")[0]?.split(/[/#]/).pop() ?? "");
    const classes = [...part.classList].filter((name) => /icon|^(fa|bi|mdi|ti|pi|lucide|feather)-/i.test(name));
    const named = part === element ? [] : ["data-icon", "data-testid", "icon", "alt", part.localName.includes("icon") ? "name" : "data-lucide"].map((name) => attribute(part, name));
    return [...classes, file, ...named].filter(Boolean);
  });
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Backdrops} [backdrops] Leaves out words that cannot be made out, unless they are its only ones.
 */
function nameOf(element, role, backdrops) {
  const given = element === document.documentElement ? document.title : givenName(element);
  if (given) return shorten(given.replace(/\s*[:：]$/, ""), NAME_LIMIT);
  const title = attribute(element, "title") || attribute(element, "data-tooltip-content");
  if (role === "pane" || role === "row" || role === "listbox" || role === "frame" || codeEditorOf(element)) return title;
  if (entryOf(element) && (element instanceof HTMLInputElement || isField(element))) {
    const placeholder = attribute(element, "placeholder") || attribute(element, "aria-placeholder");
    return shorten(title || placeholder || textBeside(element).replace(/\s*[:：]$/, "") || attribute(element, "name"), NAME_LIMIT);
  }
  if (role === "combobox") return shorten(title || replacedListName(element) || textBeside(element), NAME_LIMIT);
  const legible = backdrops && textOf(element, NAME_LIMIT, { spoken: true, backdrops });
  const content = element instanceof HTMLInputElement ? faceText(element) : legible || textOf(element, NAME_LIMIT, { spoken: true });
  if (content && isComposite(element, content)) return shorten((declaredRole(element) && textOf(element, 40, { spoken: true, own: true, backdrops })) || content, 40);
  // An icon's own words, such as "Add", often say less than its tooltip.
  const fuller = title.length > content.length && !faceText(element) ? title : content;
  const name = fuller || title || attribute(element, "alt") || generatedText(element) || attribute(element.querySelector("[title]") ?? element, "title");
  if (name) return shorten(name, NAME_LIMIT);
  const icon = iconsOf(element).sort((a, b) => b.length - a.length)[0];
  return icon ? `(${shorten(icon, 40)})` : "";
}

/**
 * True for a control whose content is read on its own, after its mark.
 * @param {Element} element
 * @param {string} content
 */
function isComposite(element, content) {
  return content.length > NAME_LIMIT || innerControls(element)?.length !== 0;
}

/** @param {Element} element */
function valueOf(element) {
  const editor = codeEditorOf(element);
  if (editor) return codeIn(editor);
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return isField(element) ? element.value : "";
  }
  if (isEditor(element)) {
    // innerText puts a blank line between paragraphs, which typing it back would double.
    const paragraphs = [...element.childNodes].every((node) => node instanceof HTMLParagraphElement) ? element.children : [element];
    return [...paragraphs].map((paragraph) => /** @type {HTMLElement} */ (paragraph).innerText.replace(/\n$/, "")).join("\n");
  }
  const spoken = attribute(element, "aria-valuetext") || attribute(element, "aria-valuenow");
  return spoken || (ariaRole(element) === "combobox" && !isComposite(element, "") ? textOf(element, NAME_LIMIT) : "");
}

/** @param {Element} element */
function isChecked(element) {
  return element instanceof HTMLInputElement ? element.checked : element.getAttribute("aria-checked") === "true";
}

/** @param {Element} element */
function isDisabled(element) {
  return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
}

/** @param {Element} element */
function statesOf(element) {
  /** @param {string} name */
  const aria = (name) => element.getAttribute(`aria-${name}`);
  const details = element.localName === "summary" ? element.closest("details") : null;
  const expanded = details ? String(details.open) : aria("expanded");
  const entry = entryOf(element);
  const editor = codeEditorOf(element);
  const states = {
    code: editor !== null,
    excerpt: editor !== null && isExcerpt(editor),
    checked: entry === "toggle" && isChecked(element),
    mixed: aria("checked") === "mixed" || element.matches("[type=checkbox]:indeterminate"),
    pressed: aria("pressed") === "true",
    selected: aria("selected") === "true",
    current: !["false", null].includes(aria("current")),
    expanded: expanded === "true",
    collapsed: expanded === "false",
    multiple: element.matches("select[multiple],input[multiple]"),
    required: element.matches(":required") || aria("required") === "true",
    readonly: (entry === "text" || entry === "picked") && element.matches("[readonly],[aria-readonly=true]"),
    disabled: isDisabled(element),
    invalid: element.matches(":user-invalid") || aria("invalid") === "true",
  };
  return Object.entries(states).flatMap(([state, set]) => (set ? state : []));
}

/**
 * @param {Element} element
 * @param {{rows?: Map<Element, string>, backdrops?: Backdrops, allOptions?: boolean}} [reading]
 * @returns {Control}
 */
function describe(element, reading = {}) {
  const role = roleOf(element);
  const row = rowOf(element, reading.rows);
  /** @type {Control} */
  const control = { id: idOf(element), role, name: nameOf(element, role), states: statesOf(element), row: digest(row.text), lead: digest(row.lead) };
  if (element.firstElementChild) {
    const legible = nameOf(element, role, reading.backdrops ?? new Map());
    if (legible !== control.name) control.legible = legible;
  }
  const value = valueOf(element);
  if (value) control.value = shorten(value, 20000);
  if (element.matches("[aria-label],[aria-labelledby]") && !value && !/pane|row|listbox/.test(role)) {
    const face = faceText(element);
    const saysMore = /[\p{L}\p{N}]/u.test(face) && !control.name.toLowerCase().includes(face.toLowerCase());
    if (saysMore && !isComposite(element, face)) control.shows = face;
  }
  if (control.states.includes("invalid") && "validationMessage" in element) control.problem = shorten(String(element.validationMessage), NAME_LIMIT);
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.options].filter((option) => !option.disabled && !option.hidden).map((option) => squeeze(option.label));
    const shown = reading.allOptions ? labels.length : OPTIONS_SHOWN;
    control.options = labels.length > shown ? [...labels.slice(0, 3), `+${labels.length - 3} more`] : labels;
  }
  // A link that a script sends by another method does not load its address.
  const isSent = /^(post|put|patch|delete)$/i.test(attribute(element, "data-method") || attribute(element, "data-turbo-method"));
  if (element instanceof HTMLAnchorElement && element.protocol.startsWith("http") && !isSent) control.link = element.href.slice(0, 2000);
  return control;
}
