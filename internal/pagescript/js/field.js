// What the server needs to decide whether a field holds a secret.

const FIELDS = "input,textarea,select,[contenteditable]";
const VISIBLE_FIELDS = "input:not([type=hidden],[type=submit],[type=button],[type=image],[type=reset]),textarea,select";

/**
 * Mirrors sensitive.Field.
 * @typedef {object} Field
 * @property {string} tag
 * @property {string} type
 * @property {boolean} wasPassword
 * @property {boolean} twin
 * @property {boolean} dotted
 * @property {boolean} readOnly
 * @property {string} autocomplete
 * @property {string} inputMode
 * @property {number} maxLength
 * @property {string} name
 * @property {string} id
 * @property {string[]} hints
 * @property {string} label
 * @property {string} placeholder
 * @property {string} beside
 * @property {string} group
 * @property {number} boxes
 * @property {string} run
 * @property {string[]} siblings
 * @property {string} value
 */

/**
 * The closest text in one direction, up to the next field.
 * @param {Element} from
 * @param {"previousSibling" | "nextSibling"} direction
 */
function siblingText(from, direction) {
  let steps = 0;
  for (let node = from[direction]; node && steps++ < 8; node = node[direction]) {
    let text = node instanceof Text ? squeeze(node.data) : "";
    if (node instanceof Element) {
      if (node.matches(VISIBLE_FIELDS) || node.querySelector(VISIBLE_FIELDS)) return "";
      if (!node.checkVisibility() || node.matches("button,a") || (node instanceof HTMLLabelElement && node.control)) continue;
      text = textOf(node, 120);
    }
    if (/\p{L}/u.test(text)) return text.length > 120 ? "" : text;
  }
  return "";
}

/**
 * The nearest text that belongs to no other field.
 * @param {Element} field
 */
function textBeside(field) {
  const trailing = entryOf(field) === "toggle";
  let depth = 0;
  for (const at of lineage(field)) {
    const parent = parentOf(at);
    const alone = (parent?.querySelectorAll(VISIBLE_FIELDS).length ?? 0) <= 1;
    const before = siblingText(at, "previousSibling");
    const after = trailing || (alone && depth < 2) ? siblingText(at, "nextSibling") : "";
    const text = trailing ? after || before : before || after;
    if (text || !alone || ++depth > 3 || parent?.matches("form,body,tr")) return text;
  }
  return "";
}

/**
 * The nearest legend or heading before an element.
 * @param {Element} element
 */
function headingBefore(element) {
  const headings = "legend,h1,h2,h3,h4,h5,h6,[role=heading]";
  let budget = 60;
  for (const at of lineage(element)) {
    for (let before = at.previousElementSibling; before && budget-- > 0; before = before.previousElementSibling) {
      // A heading deep in a neighbouring section belongs to that section.
      const heading = before.matches(headings) ? before : before.querySelector("form,input,button") ? null : before.querySelector(headings);
      if (heading?.checkVisibility()) return shorten(textOf(heading, 160), 160);
    }
    if (at.matches(DIALOGS)) return givenName(at);
  }
  return "";
}

/**
 * The run of one-character inputs that a field belongs to, as for a code.
 * @param {Element} field
 * @returns {HTMLInputElement[]}
 */
function boxesOf(field) {
  /** @param {Element} input */
  const isBox = (input) => {
    if (!(input instanceof HTMLInputElement) || !TEXT_TYPES.has(input.type)) return false;
    if (input.maxLength === 1 || input.max === "9") return true;
    const { width, height } = input.getBoundingClientRect();
    return input.maxLength !== 2 && input.value.length <= 1 && width > 0 && width <= height * 1.25;
  };
  if (!isBox(field)) return [];
  for (const at of [...lineage(field)].slice(1, 5)) {
    const boxes = [...at.querySelectorAll("input")].slice(0, 40).filter(isBox);
    if (boxes.length >= 4) return boxes;
  }
  return [];
}

/**
 * The short inputs that share one value with a field, as the four of a card number do.
 * @param {Element} field
 * @returns {HTMLInputElement[]}
 */
function partsOf(field) {
  /**
   * @param {Node} node
   * @returns {node is HTMLInputElement}
   */
  const isPart = (node) => node instanceof HTMLInputElement && TEXT_TYPES.has(node.type) && [node.maxLength, node.size].some((length) => length > 1 && length <= 6);
  if (!isPart(field)) return [];
  for (const at of [...lineage(field)].slice(1, 3)) {
    const nodes = [...at.childNodes].slice(0, 60).map((node) => (node instanceof Element && node.childElementCount === 1 && !node.textContent?.trim() ? (node.firstElementChild ?? node) : node));
    /** @type {HTMLInputElement[]} */
    let run = [];
    for (const node of nodes) {
      if (isPart(node)) run.push(node);
      else if (node instanceof HTMLInputElement || /\p{L}/u.test(node.textContent ?? "")) {
        if (run.includes(field)) break;
        run = [];
      }
    }
    if (run.length >= 3 && run.includes(field)) return run;
  }
  return [];
}

/**
 * The heading of the column that a field stands in.
 * @param {Element} field
 */
function columnHeading(field) {
  const cell = field.closest("td");
  const heading = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return heading?.localName === "th" && heading.parentElement !== cell?.parentElement ? textOf(heading, 120) : "";
}

/**
 * What stands in for a field's label: the text beside it, or failing that
 * whatever else says what it is for.
 * @param {Element} field
 * @param {HTMLInputElement[]} parts
 */
function standInLabel(field, parts) {
  const first = parts[0];
  const ofRun = first && (givenName(first) || textBeside(first) || textBeside(parentOf(first) ?? first));
  const text = ofRun || textBeside(field) || columnHeading(field);
  if (text) return text;
  const described = referenced(field, "aria-describedby").map((source) => textOf(source, 120, { hidden: true })).join(" ");
  const wrapper = parentOf(field);
  const bare = !field.matches("[placeholder],[name]") && wrapper?.childElementCount === 1;
  return described || (bare ? squeeze(`${attribute(wrapper, "id")} ${attribute(wrapper, "class")}`) : "");
}

/**
 * A field's name, or what a framework or payment library has in its place.
 * @param {Element} field
 */
function codeNameOf(field) {
  return firstAttribute(field, ["name", "formcontrolname", "ng-model", "data-stripe", "data-recurly", "data-braintree-name", "data-encrypted-name", "data-checkout"]);
}

/**
 * The values of the attributes that hint at an element's purpose.
 * @param {Element} element
 */
function hintsOf(element) {
  const names = element.getAttributeNames().filter((name) => /^(class|title|data-.*|formcontrolname|ng-model)$/.test(name));
  return names.slice(0, 20).map((name) => attribute(element, name).slice(0, 200)).filter(Boolean);
}

/**
 * The form of a control or, without one, the nearest box that holds other fields.
 * @param {Element} control
 */
function formOf(control) {
  const form = "form" in control && control.form instanceof HTMLFormElement ? control.form : nearest(control, "form");
  if (form) return form;
  for (const at of [...lineage(control)].slice(1, 7)) {
    if (at.matches("body,html") && at.childElementCount > 12) break;
    const inside = descendants(at, 400);
    if (inside.length === 400) break;
    if (inside.some((other) => other !== control && other.matches(`${VISIBLE_FIELDS},iframe`))) return at;
    if (at.matches(`${DIALOGS},${ROWS},section,nav,header,footer`)) break;
  }
  return null;
}

/**
 * @param {Element | null} form
 * @returns {Element[]}
 */
function membersOf(form) {
  if (!form) return [];
  const listed = form instanceof HTMLFormElement ? Array.prototype.slice.call(formProperty(form, "elements"), 0, 200) : [];
  return [...new Set([...listed, ...descendants(form, 400).filter((inner) => inner.matches(`${FIELDS},iframe`))])];
}

/** @type {WeakSet<Element>} Fields that got the model's keys, and so may hold a guess. */
const typedInto = new WeakSet();

/**
 * True for the stand-in that some pages swap in to show a password. A field
 * that the model wrote in is none, or it could test guesses there.
 * @param {Element} field
 */
function isTwin(field) {
  if (!(field instanceof HTMLInputElement) || field.type !== "text" || !field.value || typedInto.has(field)) return false;
  return [...early.recentPasswords].some((password) => password !== field && password.value === field.value);
}

/**
 * @param {Element} field
 * @param {Map<Element | null, Map<Element, string>>} [forms] Spares one reading of a page from repeating itself.
 * @returns {Field}
 */
function fieldFacts(field, forms = new Map()) {
  const type = field instanceof HTMLInputElement ? field.type : "";
  if (type === "password") early.notePassword(/** @type {HTMLInputElement} */ (field));
  const boxes = boxesOf(field);
  const parts = boxes.length ? [] : partsOf(field);
  const form = formOf(field);
  if (!forms.has(form)) {
    const fields = membersOf(form).filter(isField).slice(0, 30);
    const words = fields.map((other) => squeeze([codeNameOf(other), ...["id", "autocomplete", "placeholder"].map((name) => attribute(other, name)), givenName(other) || standInLabel(other, [])].join(" ")));
    forms.set(form, new Map(fields.map((other, i) => [other, words[i] ?? ""])));
  }
  return {
    tag: isEditor(field) ? "editor" : field.localName,
    type,
    wasPassword: early.passwords.has(field),
    twin: isTwin(field),
    dotted: type !== "password" && hidesCharacters(getComputedStyle(field)),
    readOnly: field.matches("[readonly]"),
    autocomplete: squeeze(["autocomplete", "x-autocompletetype", "autocompletetype"].map((name) => attribute(field, name)).join(" ")),
    inputMode: attribute(field, "inputmode"),
    maxLength: "maxLength" in field ? Math.max(0, Number(field.maxLength)) : 0,
    name: codeNameOf(field),
    id: attribute(field, "id"),
    hints: hintsOf(field),
    label: givenName(field),
    placeholder: attribute(field, "placeholder") || attribute(field, "aria-placeholder"),
    beside: standInLabel(field, parts),
    group: headingBefore(field),
    boxes: boxes.length,
    run: [...boxes, ...parts].map((box) => box.value).join(""),
    siblings: [...(forms.get(form) ?? [])].flatMap(([other, words]) => (other === field ? [] : words)),
    value: valueOf(field).slice(0, 8192),
  };
}
