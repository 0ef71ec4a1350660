// Digests that tell, in the instant of a gesture, whether a control is still the one that was judged.

const MONEY = /\p{Sc}\s?\d[\d.,]*|\d[\d.,]*\s?\p{Sc}|\d+[.,]\d\d\b/gu;

/**
 * A strict seal, for a locked action, also covers the control's row, its target,
 * the amounts around it and what its form would send.
 * @param {Element} control
 * @param {boolean} strict
 */
function sealOf(control, strict) {
  if (control === document.body) return strict ? digest(selectedText(control)) : 0;
  const role = roleOf(control);
  const [name, row] = [nameOf(control, role), rowOf(control)];
  if (!strict) return digest([role, withoutDigits(name), row.lead].join("\n"));
  const form = formOf(control);
  const amounts = `${textAround(control)} ${dialogText(control)}`.match(MONEY);
  const others = membersOf(form).filter((member) => member !== control);
  return digest([role, name, row.text, destinationOf(control).link, actionOf(control, form), amounts, ...others.flatMap(stakeIn)].join("\n"));
}

/**
 * What a member of a form says about how much is paid or what is deleted. Tokens
 * are left out, as pages renew them, and so is text, which the browser may fill in.
 * @param {Element} member
 * @returns {string[]}
 */
function stakeIn(member) {
  if (member instanceof HTMLSelectElement) return [member.value];
  if (!(member instanceof HTMLInputElement || member instanceof HTMLButtonElement)) return [];
  if (member.hasAttribute("formaction")) return [member.formAction];
  const counts = member.type === "hidden"
    ? member.value.length <= 40 && !/token|csrf|nonce|captcha|time/i.test(member.name)
    : member.matches(":checked") || (member.type !== "password" && isField(member) && /^[\d\s.,'\p{Sc}]+$/u.test(member.value));
  return counts ? [`${member.name}=${member.value}`] : [];
}
