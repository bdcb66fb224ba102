// Sends the form as it changes, and swaps in the parts of the response that are marked data-live.
// The server renders everything; without this script the same form is posted whole.
import { arrangeSheet, watchBoxes } from "./boxes.js";
import { scrollToSelectedQuestion } from "./builder.js";
import { appendHiddenFields, restoreFormState, saveFormState, sendHandoff, takeHandoff } from "./form_state.js";

const DEBOUNCE_MS = 180; // ms after a keystroke
const [MIN_TAB_SIZE, MAX_TAB_SIZE, TAB_SAMPLE_ROWS] = [4, 14, 50];
const OFFLINE_MESSAGE = "handcalc is not answering: start it again with “handcalc serve”. What you typed is kept.";
const HANDOFF_MESSAGE = "Your browser cannot carry this to the other page: open its file there.";
const getElement = (id) => document.getElementById(id);
const getForm = () => getElement("form");
const getAlertText = (page) => page.querySelector("#alert span")?.textContent;
let pendingRequest = null; // only the newest request may change the page
let timer = 0;

function announce(text) {
  getElement("status").textContent = text;
}

function showAlert(text) {
  const line = document.createElement("p");
  line.textContent = text;
  getElement("alert").replaceChildren(line);
  announce(text);
}

function setOutputStale(isStale) {
  getElement("output").inert = isStale;
}

async function postForm(url, body, signal) {
  const size = [...body.values()].reduce((sum, value) => sum + new Blob([value]).size, 0);
  if (size > getForm().dataset.maxBytes) throw new RangeError(getForm().dataset.tooLarge);
  return fetch(url, { method: "POST", body, signal, headers: { "Handcalc-Live": "1" } });
}

async function parsePage(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("form")) throw new RangeError(page.getElementById("http-error")?.textContent ?? OFFLINE_MESSAGE);
  page.querySelectorAll("noscript").forEach((element) => element.remove());
  return page;
}

const describeError = (error) => (error instanceof RangeError ? error.message : OFFLINE_MESSAGE);

// A file is sent once, and again whenever another of its sheets or problems is chosen.
let problemFile = null;
const getFileMenu = () => document.querySelector("#file-status select");
const removeFileMenu = () => getElement("file-status")?.replaceChildren();
const listFileInputs = () => [...getForm().querySelectorAll("[type=file]")].filter((input) => input.value);
const clearFileInputs = () => listFileInputs().forEach((input) => (input.value = ""));

function cancelRequest() {
  clearTimeout(timer);
  pendingRequest?.abort();
  pendingRequest = null;
}

async function refreshPage(button) {
  cancelRequest();
  const request = (pendingRequest = new AbortController());
  const formData = new FormData(getForm(), button);
  const menu = getFileMenu();
  if (menu && problemFile && menu.value !== menu.dataset.sent) formData.set("file", problemFile);
  getForm().setAttribute("aria-busy", "true");
  try {
    const page = await parsePage(await postForm(getForm().action, formData, request.signal));
    if (request === pendingRequest) updatePage(page, formData);
  } catch (error) {
    if (request !== pendingRequest) return;
    getForm().removeAttribute("aria-busy");
    showAlert(describeError(error));
    setOutputStale(!getForm().matches(".check") && !listFileInputs().length);
  }
  if (request === pendingRequest) clearFileInputs();
}

function updatePage(page, formData) {
  const newForm = page.getElementById("form");
  const focused = document.activeElement;
  const caret = [focused.selectionStart, focused.selectionEnd];
  const scrollPositions = ["controls", "table-preview"].map((id) => [id, getElement(id)?.scrollTop]);
  const openDetails = [...getForm().querySelectorAll("details[id][open]")];
  const isLoaded = "loaded" in newForm.dataset;
  const isReplaced = isLoaded || "stale" in getForm().dataset;
  const { summary, query, focus: focusId } = newForm.dataset;

  getForm().removeAttribute("aria-busy"); // first, or the new sheet would start faded
  if (isReplaced) getForm().replaceWith(document.adoptNode(newForm));
  else resetFields(page);
  for (const part of page.querySelectorAll("[data-live]")) replaceLivePart(part, formData);
  if (!isReplaced) {
    for (const input of getForm().querySelectorAll("[id][aria-describedby^=error-]")) {
      input.ariaInvalid = page.getElementById(input.id)?.ariaInvalid ?? null;
    }
  }
  arrangeSheet();
  fitTabStops();
  updateLineTabStops();
  for (const oldElement of openDetails) if (getElement(oldElement.id)?.dataset.for === oldElement.dataset.for) getElement(oldElement.id)?.setAttribute("open", "");
  for (const [id, top] of scrollPositions) if (getElement(id) && top) getElement(id).scrollTop = top;
  if (!focused.isConnected && getElement(focused.id)) {
    getElement(focused.id).focus({ preventScroll: true });
    if (caret[0] != null) getElement(focused.id).setSelectionRange(...caret);
  }
  openAncestorDetails(getForm().querySelector(".error:not(:empty)"));
  openAncestorDetails(getElement(focusId));
  getElement(focusId)?.focus();

  if (query === undefined) delete getForm().dataset.query;
  else getForm().dataset.query = query;
  saveFormState(getForm(), { isNew: isLoaded, search: query ? `?${query}` : "" });
  document.dispatchEvent(new CustomEvent("page-updated", { detail: getAlertText(document) ?? summary }));
}

// Copies from `page` the options that the server removed with the data they came with.
function resetFields(page) {
  for (const name of page.getElementById("loaded")?.dataset.reset.split(" ") ?? []) {
    const [field, source] = [getElement(name), page.getElementById(name)];
    if (field && source) Object.assign(field, { value: source.value, checked: source.checked });
  }
}

// Sets the tab stops of a pasted table as wide as they can be with every column in view.
function fitTabStops() {
  for (const box of getForm().querySelectorAll("textarea[wrap=off]")) {
    const rows = box.value.split("\n", TAB_SAMPLE_ROWS).map((line) => line.split("\t")).filter((cells) => cells[1] != null);
    if (!rows.length || !box.clientWidth) continue;
    const style = getComputedStyle(box);
    const context = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${style.fontSize} ${style.fontFamily}` });
    const visibleLength = (box.clientWidth - 2 * parseFloat(style.paddingLeft)) / context.measureText("0").width;
    const getLineLength = (cells, size) =>
      cells.reduce((length, cell, index) => (index ? (Math.floor(length / size) + 1) * size : 0) + cell.length, 0);
    let tabSize = MAX_TAB_SIZE;
    while (tabSize > MIN_TAB_SIZE && rows.some((cells) => getLineLength(cells, tabSize) > visibleLength)) tabSize--;
    box.style.tabSize = tabSize;
  }
}

// A line of maths is a tab stop only while it overflows, so that the arrow keys can scroll it.
function updateLineTabStops() {
  const lines = [...document.querySelectorAll(".handcalc .line")];
  const overflowingLines = new Set(lines.filter((line) => line.scrollWidth > line.clientWidth && !line.querySelector("input")));
  for (const line of lines) {
    if (overflowingLines.has(line)) line.tabIndex = 0;
    else line.removeAttribute("tabindex");
  }
}

function replaceLivePart(part, formData) {
  const oldElement = getElement(part.id);
  if (!oldElement || part.ownerDocument === document) return; // it came with a larger part
  if (oldElement.id === "file-status" && getFileMenu() && !formData.get("file")?.name) return; // the server has no file to list
  if (part.matches("[data-persistent]:empty")) return; // it must outlast the next keystroke
  if (oldElement.id === "output") {
    const isMissing = "missing" in part.dataset && "key" in oldElement.dataset;
    // On a worksheet, an error that belongs to no field may come from a box, which must stay editable.
    setOutputStale(isMissing && (!getForm().matches(".check") || getElement("alert").querySelector("a") !== null));
    if (isMissing) return;
  }
  if (part.dataset.key && part.dataset.key === oldElement.dataset.key) return; // only its marks can differ
  const markedBox = oldElement.matches(".mark") && oldElement.previousElementSibling;
  if (markedBox && markedBox.value !== formData.get(markedBox.name)) return; // the verdict is for an earlier value
  if (oldElement.isEqualNode(part) && !oldElement.querySelector("input, select") && oldElement.id !== "notes") return;
  for (const box of part.querySelectorAll(".entry input")) box.value = getElement(box.id)?.value ?? box.value;
  if (oldElement.id === "notes") document.querySelectorAll(".note").forEach((note) => note.remove());
  oldElement.replaceWith(document.adoptNode(part));
}

function openAncestorDetails(element) {
  const details = element?.parentElement?.closest("details");
  if (!details) return;
  details.open = true;
  openAncestorDetails(details);
}

async function downloadFile(button) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  announce(`Making ${button.textContent}…`);
  try {
    const formData = new FormData(getForm());
    const previousRequest = pendingRequest;
    const response = await postForm(button.formAction, formData);
    const name = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
    if (name) {
      const link = Object.assign(document.createElement("a"), { download: name });
      link.href = URL.createObjectURL(await response.blob());
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      announce(`Downloaded ${name}.`);
      if (getElement("alert").textContent === OFFLINE_MESSAGE) refreshPage();
    } else {
      const page = await parsePage(response);
      announce(getAlertText(page));
      if (previousRequest === pendingRequest) getElement("alert").replaceWith(page.getElementById("alert"));
    }
  } catch (error) {
    showAlert(describeError(error));
  }
  button.ariaBusy = null;
  const menu = button.closest(".menu");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  if (menu) menu.open = false;
}

async function copyLink(button) {
  await refreshPage();
  if (!("query" in getForm().dataset)) return showAlert("This problem is too large for a link: send its problem file.");
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    return showAlert("Your browser does not allow copying here: the address bar holds the link.");
  }
  button.textContent = "Link copied";
  announce("Link copied.");
  setTimeout(() => (button.textContent = "Copy link"), 2000);
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "file") problemFile = target.files[0];
  if (target.matches("#file, #data, [name=source]")) removeFileMenu();
  if (target.matches("textarea")) fitTabStops();
  saveFormState(getForm());
  if (target.closest(".entry")) return; // half a number is not wrong yet
  cancelRequest();
  getForm().setAttribute("aria-busy", "true");
  timer = setTimeout(refreshPage, target.matches("textarea, input:not([type])") ? DEBOUNCE_MS : 0);
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  event.preventDefault();
  if (button?.matches("[data-download]")) downloadFile(button);
  else if (button?.matches("[data-handoff]")) sendHandoff(getForm(), button) || showAlert(HANDOFF_MESSAGE);
  else if (button?.dataset.linkId) getElement(button.dataset.linkId).click();
  else refreshPage(button);
});

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.id === "share") copyLink(target);
  const destination = getElement(target.closest("a[href^='#']")?.getAttribute("href").slice(1));
  if (destination) {
    event.preventDefault(); // a new history entry would not hold the form
    openAncestorDetails(destination);
    destination.scrollIntoView({ block: destination.id === "result" ? "start" : "center" });
    (document.querySelector(`[aria-describedby~="${destination.id}"][aria-invalid]`) ?? destination).focus({ preventScroll: true });
  }
});

document.addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus();
});

async function restorePage() {
  const handoff = takeHandoff();
  removeFileMenu();
  if (restoreFormState(getForm())) await refreshPage();
  else saveFormState(getForm());
  if (!handoff) return;
  appendHiddenFields(getForm(), [handoff]); // after the saved state, so that Back returns to that
  refreshPage();
}

watchBoxes(refreshPage, announce);
if (getForm().matches(".builder")) document.addEventListener("page-updated", scrollToSelectedQuestion);
addEventListener("popstate", restorePage);
addEventListener("resize", fitTabStops);
addEventListener("resize", updateLineTabStops);
document.fonts.addEventListener("loadingdone", updateLineTabStops);
document.documentElement.classList.add("live");
arrangeSheet();
fitTabStops();
updateLineTabStops();
restorePage();
