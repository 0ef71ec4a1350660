// What the gate needs to know about a control before a gesture.

const SUBMITTERS = "button:not([type=button],[type=reset]),input[type=submit],input[type=image]";
const MONEY = /\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc}|\d+[.,]\d\d\b/gu;

/**
 * @param {Element} element
 * @param {string[]} names
 */
function firstAttribute(element, names) {
  return names.map((name) => attribute(element, name)).find(Boolean) ?? "";
}

/** @param {string} address */
function absolute(address) {
  return address ? (URL.parse(address, document.baseURI)?.href ?? "") : "";
}

/**
 * Where a control leads or what it calls, and by which method.
 * @param {Element} control
 */
function destinationOf(control) {
  const source = nearest(control, "a[href]") ?? control;
  const verb = ["delete", "post", "put", "patch", "get"].find((method) => source.hasAttribute(`hx-${method}`));
  const address = verb ? attribute(source, `hx-${verb}`) : firstAttribute(source, ["data-url", "data-href"]) || source.getAttribute("href");
  return { link: absolute(address ?? ""), method: verb ?? firstAttribute(source, ["data-method", "data-turbo-method"]).toLowerCase() };
}

/**
 * The address that a control's form would be sent to.
 * @param {Element} control
 * @param {Element | null} form
 */
function actionOf(control, form) {
  if (!(form instanceof HTMLFormElement)) return "";
  return absolute(control.getAttribute("formaction") ?? "") || formProperty(form, "action");
}

/**
 * Mirrors gate.Form.
 * @param {Element} control
 * @param {Element} form
 */
function formFacts(control, form) {
  const members = membersOf(form);
  const hidden = members.filter((member) => member.matches("input[type=hidden]")).map((input) => `${attribute(input, "name")}=${attribute(input, "value")}`);
  const override = hidden.find((pair) => pair.startsWith("_method="))?.slice("_method=".length);
  const method = form instanceof HTMLFormElement ? override || attribute(control, "formmethod") || formProperty(form, "method") : "";
  const forms = new Map();
  return {
    action: actionOf(control, form),
    method: method.toLowerCase(),
    search: form.closest("search,[role=search]") !== null || members.some((member) => member.matches("[type=search]")),
    fields: members.filter((member) => isField(member) && member.checkVisibility()).slice(0, 60).map((field) => fieldFacts(field, forms)),
    choices: members.flatMap((member) => (member instanceof HTMLSelectElement ? valueOf(member) : member.matches("input:checked") ? nameOf(member, "checkbox") : [])).slice(0, 40),
    hidden: hidden.filter((pair) => /^[^=]{1,40}=[a-z_-]{1,30}$/i.test(pair)).slice(0, 20),
    frames: members.filter((member) => member.matches("iframe")).map((frame) => ["src", "name", "title"].map((name) => attribute(frame, name)).join(" ")),
  };
}

/**
 * The text of the widest box around a control that is still short.
 * @param {Element} control
 */
function textAround(control) {
  let around = "";
  for (const at of [...lineage(control)].slice(1, 6)) {
    const text = textOf(at, 500, { lines: true });
    if (text.length > 500) return around || siblingText(control, "previousSibling");
    around = text;
    if (at.matches(`${ROWS},${DIALOGS},nav,header,footer,main,body`)) break;
  }
  return around;
}

/** @param {Element} control */
function dialogText(control) {
  for (const at of lineage(control)) {
    if (layerOf(at, getComputedStyle(at), boxOf(at), {})) return shorten(textOf(at, 800, { lines: true }), 800);
  }
  return "";
}

/**
 * Mirrors gate.Control.
 * @param {Element} control
 */
function controlFacts(control) {
  const role = roleOf(control);
  const form = formOf(control);
  const scripted = /confirm\(\s*(["'])(.*?)\1/.exec(attribute(control, "onclick") + (form ? attribute(form, "onsubmit") : ""))?.[2];
  const value = isField(control) ? "" : attribute(control, "value");
  const submitter = nearest(control, SUBMITTERS);
  return {
    role,
    name: nameOf(control, role),
    text: /^(pane|row|listbox)$/.test(role) || control === document.body ? "" : shorten(faceText(control) || generatedText(control), NAME_LIMIT),
    hints: [attribute(control, "id"), attribute(control, "name"), value, ...hintsOf(control)].filter(Boolean),
    icons: iconsOf(control),
    ...destinationOf(control),
    prompt: firstAttribute(control, ["data-confirm", "data-turbo-confirm", "hx-confirm", "data-modal-confirm"]) || (scripted ?? ""),
    opens: control.matches("summary,[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[popovertarget],[data-bs-toggle],[data-toggle]"),
    submits: form instanceof HTMLFormElement && submitter !== null,
    deferred: form !== null && !control.matches("[onchange],[onclick],[hx-trigger]") && membersOf(form).some((member) => member.matches(SUBMITTERS) && member.checkVisibility()),
    form: form && formFacts(submitter ?? control, form),
    row: rowOf(control).text,
    dialog: dialogText(control),
    heading: headingBefore(control),
    nearby: textAround(control),
    page: location.href,
  };
}

/**
 * The facts of whatever Enter would set off in a control.
 * @param {Element} control
 */
function enterFacts(control) {
  const highlighted = referenced(control, "aria-activedescendant")[0];
  if (highlighted) return controlFacts(highlighted);
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement) || declaredRole(control) === "button") return controlFacts(control);
  const form = formOf(control);
  const buttons = form ? [...membersOf(form), ...descendants(form, 400)].filter((member) => member.matches(SUBMITTERS)) : [];
  // Without a form element, a script decides; the button that follows the field is the likely one.
  const following = buttons.find((button) => control.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING);
  const button = form instanceof HTMLFormElement ? buttons[0] : following;
  return { ...controlFacts(button ?? control), submits: form !== null };
}

/**
 * The controls that declare a key as their shortcut.
 * @param {string} key
 */
function shortcutsFor(key) {
  const wanted = key.toLowerCase();
  return queryEverywhere("[aria-keyshortcuts],[accesskey],[data-hotkey]").filter((control) => {
    const declared = `${attribute(control, "aria-keyshortcuts")} ${attribute(control, "data-hotkey")} alt+${attribute(control, "accesskey")}`;
    return declared.toLowerCase().replaceAll("ctrl", "control").split(/[ ,]/).includes(wanted);
  }).slice(0, 5).map(controlFacts);
}

/**
 * A digest of what makes a control the one that was judged. A strict seal,
 * for a locked action, also covers its row, its target and the amounts around it.
 * @param {Element} control
 * @param {boolean} strict
 */
function sealOf(control, strict) {
  if (control === document.body) return 0;
  const role = roleOf(control);
  const [name, row] = [nameOf(control, role), rowOf(control)];
  if (!strict) return digest([role, withoutDigits(name), row.lead].join("\n"));
  const amounts = `${textAround(control)} ${dialogText(control)}`.match(MONEY);
  return digest([role, name, row.text, destinationOf(control).link, actionOf(control, formOf(control)), amounts].join("\n"));
}

/**
 * Everything that the server checks before a gesture on an element.
 * @param {number} id
 * @param {string} key The key that will be pressed, if any.
 */
function inspect(id, key) {
  refreshSurvey();
  const element = elementOf(id);
  const facts = key.endsWith("Enter") ? enterFacts(element) : controlFacts(element);
  return {
    control: describe(element),
    entry: entryOf(element),
    multiline: element instanceof HTMLTextAreaElement || isEditor(element),
    field: isField(element) ? fieldFacts(element) : undefined,
    facts: { ...facts, shortcuts: key ? shortcutsFor(key) : [] },
    formTargets: isField(element) ? formTargets(element) : [],
    seal: sealOf(element, false),
    strictSeal: sealOf(element, true),
  };
}

/**
 * Every address that a field's form could be sent to.
 * @param {Element} field
 */
function formTargets(field) {
  const form = formOf(field);
  const overrides = membersOf(form).filter((member) => member.hasAttribute("formaction"));
  return [field, ...overrides].map((member) => actionOf(member, form)).filter(Boolean);
}

/**
 * The link on this page that has an address, or 0.
 * @param {string} address
 */
function linkTo(address) {
  refreshSurvey();
  const wanted = absolute(address).split("#")[0];
  const link = queryEverywhere("a[href]").find((anchor) => anchor instanceof HTMLAnchorElement && !anchor.hash && anchor.href === wanted);
  return link ? idOf(link) : 0;
}
