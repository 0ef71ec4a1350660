// What the gate needs to know about a control before a gesture.

const SUBMITTERS = "button:not([type=button],[type=reset]),input[type=submit],input[type=image]";
const CLICK_HANDLER = /^(onclick|ng-click|\(click\)|phx-click|(@|x-on:|v-on:|wire:)click.*)$/;
const EXPANDERS = "[aria-expanded],[aria-haspopup]:not([aria-haspopup=false])";
const TOGGLERS = ["modal", "dropdown", "collapse", "offcanvas", "tab", "pill"].map((kind) => `[data-toggle=${kind}],[data-bs-toggle=${kind}]`).join(",");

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
  /** @param {string} method */
  const calls = (method) => firstAttribute(source, [`hx-${method}`, `data-hx-${method}`]);
  const verb = ["delete", "post", "put", "patch", "get"].find(calls);
  const address = verb ? calls(verb) : firstAttribute(source, ["data-url", "data-href"]) || source.getAttribute("href");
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
  const inputs = members.filter((member) => member.matches(VISIBLE_FIELDS));
  // A checkout may hold a search for an address, and a list of records one for its rows.
  const onlySearches = inputs.length === 1 || (method === "get" && form instanceof HTMLFormElement && form.hasAttribute("action") && !inputs.some((input) => input.matches("select,[autocomplete^=cc-]")));
  return {
    action: actionOf(control, form),
    method: method.toLowerCase(),
    search: form.closest("search,[role=search]") !== null || (onlySearches && inputs.some((input) => input.matches("[type=search]"))),
    hints: ["id", "name"].map((name) => attribute(form, name)).filter(Boolean),
    prefilled: inputs.some((input) => input.matches("input:is([type=text],[type=email],:not([type]))") && attribute(input, "value") !== ""),
    ...fieldsAndFrames(members),
    choices: members.flatMap((member) => (member instanceof HTMLSelectElement ? valueOf(member) : member.matches("input:checked") ? nameOf(member, "checkbox") : [])).slice(0, 40),
    hidden: hidden.filter((pair) => /^[^=]{1,40}=[a-z_-]{1,30}$/i.test(pair)).slice(0, 20),
  };
}

/** @param {Element[]} members */
function fieldsAndFrames(members) {
  const forms = new Map();
  const drawn = members.filter((member) => member.checkVisibility() && !isDecoy(member));
  return {
    fields: drawn.filter(isField).slice(0, 60).map((field) => fieldFacts(field, forms)),
    frames: drawn.filter((member) => member.matches("iframe") && member.clientHeight > 8).map((frame) => ["src", "name", "title"].map((name) => attribute(frame, name)).join(" ")),
  };
}

/**
 * The fields and frames of a control's dialog or page, which a script may send from anywhere.
 * @param {Element} control
 */
function scopeFacts(control) {
  const dialog = nearest(control, DIALOGS);
  const members = queryEverywhere("iframe,input:not([type=hidden],[type=checkbox],[type=radio])").slice(0, 60);
  return fieldsAndFrames(members.filter((member) => !dialog || holds(dialog, member)).slice(0, 20));
}

/**
 * The names of what a control's inline handlers call, less the methods that only tidy the page.
 * @param {Element} control
 */
function handlerNames(control) {
  const scripts = control.getAttributeNames().filter((name) => CLICK_HANDLER.test(name)).map((name) => attribute(control, name));
  scripts.push(/^javascript:(.*)/i.exec(attribute(control, "href"))?.[1] ?? "");
  return scripts.flatMap((script) => {
    if (/\.submit\(|^[\w-]+$/.test(script)) return script;
    return script.replace(/\.remove(Child|Class|Attr|Attribute|Item|EventListener)?\(/g, "").match(/[\w$]+(?=\s*\()/g) ?? [];
  });
}

/**
 * True for a control that only shows or scrolls to a part of the page. Its word
 * is not enough: that part must be there, and no inline handler beside it.
 * @param {Element} control
 */
function onlyOpens(control) {
  if (handlerNames(control).length) return false;
  if (control.matches(`summary,[popovertarget],[command=show-modal],${TOGGLERS}`)) return true;
  if (control.matches(EXPANDERS) && referenced(control, "aria-controls").length) return true;
  const modal = firstAttribute(control, ["data-modal", "data-modal-target", "data-modal-toggle", "data-micromodal-trigger", "data-a11y-dialog-show", "data-open"]);
  if (document.getElementById(modal.replace(/^#/, ""))?.checkVisibility() === false) return true;
  const href = attribute(control, "href");
  return href.startsWith("#") && document.getElementById(href.slice(1)) !== null && !listening.has(control);
}

/**
 * When a list, box or field takes effect. Mirrors the fields of gate.Control.
 * @param {Element} control
 * @param {Element | null} form
 */
function timingOf(control, form) {
  if (!(form instanceof HTMLFormElement) || !(entryOf(control) || declaredRole(control) === "option")) return {};
  const handlers = [control, form].flatMap((part) => ["onchange", "oninput", "hx-trigger"].map((name) => attribute(part, name))).join("");
  const scripts = handlers + (entryOf(control) === "toggle" ? attribute(control, "onclick") : "");
  const hasButton = membersOf(form).some((member) => member.matches(SUBMITTERS) && member.checkVisibility());
  return { deferred: hasButton && !scripts && ariaRole(control) !== "switch", sendsOnChange: /submit\s*\(/i.test(scripts) };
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
  const value = isField(control) ? "" : attribute(control, "value");
  const submitter = nearest(control, SUBMITTERS);
  const submits = form instanceof HTMLFormElement && submitter !== null;
  const scripted = /confirm\(\s*(["'`])(.*?)\1/.exec(attribute(control, "onclick") + (submits ? attribute(form, "onsubmit") : ""))?.[2];
  const prompts = ["data-confirm", "data-turbo-confirm", "hx-confirm", "data-modal-confirm", "wire:confirm"];
  return {
    role,
    name: nameOf(control, role),
    text: /^(pane|row|listbox)$/.test(role) || control === document.body ? "" : shorten(faceText(control) || generatedText(control), NAME_LIMIT),
    hints: [attribute(control, "id"), attribute(control, "name"), value, ...hintsOf(control), ...handlerNames(control)].filter(Boolean),
    icons: iconsOf(control),
    ...destinationOf(control),
    prompt: firstAttribute(control, prompts) || (submits && firstAttribute(form, prompts)) || (scripted ?? ""),
    opens: onlyOpens(control),
    expands: control.matches(EXPANDERS),
    submits,
    ...timingOf(control, form),
    form: form && formFacts(submitter ?? control, form),
    scope: form instanceof HTMLFormElement || entryOf(control) || role === "link" ? null : scopeFacts(control),
    row: rowOf(control).text,
    dialog: dialogText(control),
    heading: headingBefore(control),
    nearby: textAround(control),
    page: location.href,
  };
}

/**
 * Everything that the server checks before a gesture on an element.
 * @param {number} id
 * @param {string} key The key that will be pressed, if any.
 */
function inspect(id, key) {
  refreshSurvey();
  const element = elementOf(id);
  return {
    control: describe(element),
    entry: entryOf(element),
    multiline: element instanceof HTMLTextAreaElement || entryOf(element) === "editor",
    field: isField(element) ? fieldFacts(element) : undefined,
    facts: key ? keyFacts(element, key) : controlFacts(element),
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
 * The facts of the links on this page that an address stands for. Mirrors session.standsFor.
 * @param {string} address
 */
function linksTo(address) {
  refreshSurvey();
  /** @param {URL | HTMLAnchorElement} to */
  const place = (to) => `${to.origin}${unescape(to.pathname).replace(/\/+/g, "/").replace(/\/$/, "")}`.toLowerCase();
  const wanted = new URL(address);
  const wantedPlace = place(wanted);
  /** @param {HTMLAnchorElement} link */
  const hasRoute = (link) => !link.hash.includes("/") || link.hash.toLowerCase() === wanted.hash.toLowerCase();
  /** @param {Element} link */
  const leadsThere = (link) => link instanceof HTMLAnchorElement && place(link) === wantedPlace && hasRoute(link) && [...new URLSearchParams(link.search)].every(([name, value]) => wanted.searchParams.has(name, value));
  return queryEverywhere("a[href]:not([href='#'])").filter(leadsThere).slice(0, 8).map(controlFacts);
}

/**
 * The text of the widest box around a control that can be read quickly, to find a total in.
 * @param {number} id
 */
function widerText(id) {
  const limit = 6000;
  let widest = "";
  for (const at of lineage(elementOf(id))) {
    const text = textOf(at, limit, { lines: true });
    if (text.length > limit) break;
    widest = text;
    if (at.matches(`${DIALOGS},body`)) break;
  }
  return widest;
}
