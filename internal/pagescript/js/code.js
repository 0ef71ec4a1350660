// Monaco, CodeMirror 5 and Ace draw their text themselves, and take keys in a hidden input.

const CODE_EDITORS = ".monaco-editor,.CodeMirror,.ace_editor";
const CODE_INPUTS = ".monaco-editor :is(textarea.inputarea,.native-edit-context),.CodeMirror > div > textarea,.ace_editor > textarea";

/**
 * The editor that an element takes keys for, or null.
 * @param {Element} input
 */
function codeEditorOf(input) {
  return input.matches(CODE_INPUTS) ? input.closest(CODE_EDITORS) : null;
}

/**
 * The lines that an editor has drawn, from the top. It draws only those near its view.
 * @param {Element} editor
 */
function codeLinesOf(editor) {
  const lines = [...editor.querySelectorAll(".view-line,.CodeMirror-line,.ace_line")].map((line) => ({ line, box: boxOf(line) }));
  return lines.sort((a, b) => a.box[1] - b.box[1]);
}

/** @param {Element} editor */
function codeIn(editor) {
  return codeLinesOf(editor).map(({ line }) => line.textContent.replaceAll("\u00a0", " ").replaceAll("\u200b", "")).join("\n");
}

/**
 * True if an editor may hold lines that it has not drawn.
 * @param {Element} editor
 */
function isExcerpt(editor) {
  const numbers = [...editor.querySelectorAll(".line-numbers,.CodeMirror-code .CodeMirror-linenumber,.ace_gutter-cell")].map((cell) => Number(cell.textContent)).filter(Boolean);
  return (numbers.length > 0 && !numbers.includes(1)) || (codeLinesOf(editor).at(-1)?.box[3] ?? 0) >= boxOf(editor)[3];
}

/**
 * Hands an editor text as a paste would, without the clipboard. Typed text would get brackets and indents added.
 * @param {number} id
 * @param {string} text
 */
async function pasteCode(id, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const input = elementOf(id);
  const [before, until] = [valueOf(input), performance.now() + 2000];
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  while (before !== text && valueOf(input) === before && performance.now() < until) await awaitChange(until - performance.now());
}
