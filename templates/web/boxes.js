// The worksheet's boxes: Enter and pasting move through them as in a spreadsheet.
import { planTablePaste } from "./paste.js";

const findBoxes = (element) => [...element.querySelectorAll(".entry input")];
const findBox = (cell) => cell?.querySelector("input");

// Document order, but column by column within a table.
function listBoxesInWorkingOrder() {
  const boxes = findBoxes(document);
  const getSortKey = (box) => {
    const table = box.closest("table");
    return table ? [boxes.indexOf(findBox(table)), box.closest("td").cellIndex] : [boxes.indexOf(box), 0];
  };
  const sortKeys = new Map(boxes.map((box) => [box, getSortKey(box)]));
  return boxes.sort((a, b) => sortKeys.get(a)[0] - sortKeys.get(b)[0] || sortKeys.get(a)[1] - sortKeys.get(b)[1]);
}

const undoStack = []; // pastes, each with the values of all boxes before and after it
const redoStack = [];
const getValues = () => new Map(findBoxes(document).map((box) => [box.id, box.value]));
const isCurrent = (values) => values && findBoxes(document).every((box) => box.value === values.get(box.id));
const fitWidth = (box) => box.style.setProperty("--length", box.value.length);

function setBoxValue(box, value) {
  if (!box || box.value === value) return;
  box.value = value;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function planListPaste(box, lines) {
  const boxes = listBoxesInWorkingOrder().filter((other) => !other.closest("td"));
  const targets = boxes.slice(boxes.indexOf(box));
  const values = lines.flat();
  while (values.at(-1) === "") values.pop();
  const assignments = values.slice(0, targets.length).map((value, index) => [targets[index], value]);
  return { assignments, skipped: values.length > targets.length ? ["what did not fit"] : [] };
}

function pasteCells(box, text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.split("\t").map((value) => value.trim()));
  const { assignments, skipped } = (box.closest("td") ? planTablePaste : planListPaste)(box, lines);
  const before = getValues();
  for (const [target, value] of assignments) setBoxValue(target, value);
  const count = assignments.filter(([, value]) => value).length;
  const skippedText = skipped.length ? ` Left out: ${new Intl.ListFormat("en-GB").format(skipped)}.` : "";
  undoStack.push({ before, after: getValues() });
  redoStack.length = 0;
  showPasteNotice(box, `Pasted ${count} ${count === 1 ? "value" : "values"}.${skippedText}`);
}

const removePasteNotice = () => document.getElementById("paste-notice")?.remove();

// A phone has no Ctrl+Z, so the notice has a button.
function showPasteNotice(box, message) {
  removePasteNotice();
  const notice = Object.assign(document.createElement("p"), { id: "paste-notice", textContent: `${message} ` });
  notice.append(Object.assign(document.createElement("button"), { id: "undo-paste", type: "button", textContent: "Undo" }));
  box.closest(".scroll, .lines")?.after(notice);
}

// Returns whether a paste was undone or redone. Text typed since then is left to the browser's own undo.
function revertPaste(isRedo) {
  const [source, destination] = isRedo ? [redoStack, undoStack] : [undoStack, redoStack];
  if (!isCurrent(source.at(-1)?.after)) return false;
  const { before, after } = source.pop();
  for (const [id, value] of before) setBoxValue(document.getElementById(id), value);
  destination.push({ before: after, after: before });
  removePasteNotice();
  return true;
}

// Each note goes under the table or the lines that it is about, and Tab goes straight to a table's boxes.
export function arrangeSheet() {
  for (const table of document.querySelectorAll(".scroll:has(input)")) table.removeAttribute("tabindex");
  for (const note of [...document.querySelectorAll("#notes .note")].reverse()) {
    const anchor = document.getElementById(note.dataset.boxes.split(" ")[0])?.closest(".scroll, .lines");
    (anchor?.nextElementSibling?.id === "paste-notice" ? anchor.nextElementSibling : anchor)?.after(note);
  }
  // A response without a sheet returns the answers as hidden fields, which would shadow the boxes still shown.
  for (const field of document.querySelectorAll("#hidden-fields input")) {
    if (document.getElementById(field.name)?.matches(".entry input")) field.remove();
  }
  const switchMarker = document.getElementById("answers-switched");
  switchMarker?.remove();
  for (const box of findBoxes(document)) {
    if (switchMarker) box.value = box.defaultValue; // the typed value belongs to another problem
    fitWidth(box);
  }
}

export function watchBoxes(checkBoxes, announce) {
  const changedIds = new Set();
  const isBox = (element) => element.matches(".entry input");
  const checkChangedBoxes = () => changedIds.size && checkBoxes();
  let isAwaitingProblem = false;

  document.addEventListener("input", ({ target }) => {
    if (!isBox(target)) return;
    changedIds.add(target.id);
    fitWidth(target);
    removePasteNotice();
    target.nextElementSibling.className = "mark";
    target.nextElementSibling.replaceChildren();
  });
  document.addEventListener("focusout", ({ target }) => isBox(target) && checkChangedBoxes());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isBox(event.target)) return;
    event.preventDefault();
    const boxes = listBoxesInWorkingOrder();
    const next = boxes[boxes.indexOf(event.target) + (event.shiftKey ? -1 : 1)];
    if (!next) return checkChangedBoxes();
    next.focus();
    next.select();
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!isBox(event.target) || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    pasteCells(event.target, text);
    checkChangedBoxes();
  });
  document.addEventListener("keydown", (event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (!["z", "y"].includes(key) || event.target.closest(".controls")) return;
    if (!revertPaste(key === "y" || event.shiftKey)) return;
    event.preventDefault();
    checkChangedBoxes();
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id === "undo-paste" && revertPaste(false)) checkChangedBoxes();
  });
  document.addEventListener("submit", ({ submitter }) => (isAwaitingProblem = submitter?.id === "another"));
  document.addEventListener("page-updated", ({ detail: summary }) => {
    if (isBox(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" }); // a note may have moved it
    if (isAwaitingProblem) document.getElementById("result").scrollIntoView({ block: "start" });
    isAwaitingProblem = false;
    const verdicts = [document.getElementById("paste-notice")?.firstChild.textContent];
    for (const id of changedIds) {
      const box = document.getElementById(id);
      const verdict = box?.nextElementSibling.lastElementChild?.textContent;
      const note = document.querySelector(`.note[data-boxes~="${id}"]`);
      if (verdict) verdicts.push(`${box.ariaLabel}: ${verdict}.`, note?.dataset.announcement);
      if (verdict || !box?.value.trim()) changedIds.delete(id);
    }
    announce([...verdicts.slice(0, 6), summary].filter(Boolean).join(" "));
  });
}
