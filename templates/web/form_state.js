// Saves the form in its history entry (for reload and Back) and in sessionStorage (for a change of view).

let timer = 0;
let unsavedState = null;

function writeState({ form, search, isNew }) {
  const formData = new FormData(form);
  // A newly selected topic gets a history entry of its own, so this one keeps the topic that it shows.
  if (formData.has("topic")) formData.set("topic", form.dataset.topic);
  // A tick that adds a part is a command, which Back must not repeat.
  for (const input of form.querySelectorAll("[data-unsaved]")) formData.delete(input.name);
  const fields = [...formData].filter(([, value]) => typeof value === "string");
  const state = { fields, topic: form.dataset.topic, search: search ?? location.search };
  const writes = [
    () => history[isNew ? "pushState" : "replaceState"](state, "", location.pathname + state.search),
    () => sessionStorage.removeItem(form.dataset.storageKey),
    () => sessionStorage.setItem(form.dataset.storageKey, JSON.stringify(state)),
  ];
  for (const write of writes) {
    try {
      write();
    } catch {
      // Storage may be full or turned off; the page works without it.
    }
  }
}

// Safari allows 100 history writes in 10 seconds, so quick typing shares one.
export function saveFormState(form, options) {
  if (options) {
    unsavedState = null;
    writeState({ form, ...options });
  } else {
    unsavedState = { form };
    timer ||= setTimeout(flushState, 150);
  }
}

function flushState() {
  clearTimeout(timer);
  if (unsavedState) writeState(unsavedState);
  timer = 0;
  unsavedState = null;
}

function readSessionState(form) {
  try {
    return JSON.parse(sessionStorage.getItem(form.dataset.storageKey));
  } catch {
    return null;
  }
}

// A link that names only a topic suggests it for a view that has no state yet.
const isStateForLink = (state) =>
  /^(\?topic=[^&]*)?$/.test(location.search) || (location.search === state.search && !isLinkWithinView());

export function appendHiddenFields(form, fields) {
  for (const [name, value] of fields) {
    form.querySelector("#hidden-fields").append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
}

// A link within a view, such as an example, discards the saved state; a link between views keeps it.
const isLinkWithinView = () => document.referrer.split("?")[0] === location.origin + location.pathname;

// Returns whether there was a saved state to put in `form`.
export function restoreFormState(form) {
  unsavedState = null;
  const state = history.state ?? readSessionState(form);
  const isDynamic = "dynamic" in form.dataset; // its controls depend on its state, which no link holds
  if (!state) return false;
  if (!history.state && !isDynamic && !isStateForLink(state)) {
    // An example replaces this topic's problem only.
    const isOtherTopic = ([name]) => name.startsWith("saved.") && !name.startsWith(`saved.${form.dataset.topic}.`);
    appendHiddenFields(form, state.fields.filter(isOtherTopic));
    return false;
  }
  if (state.topic !== form.dataset.topic || isDynamic) {
    // The controls are another topic's or question's: the state goes into hidden fields, and the response replaces the form.
    form.querySelectorAll("[name]").forEach((field) => field.removeAttribute("name"));
    Object.assign(form.dataset, { topic: state.topic, stale: "" });
    appendHiddenFields(form, state.fields);
    return true;
  }
  const remainingFields = [...state.fields];
  const popValue = (predicate) => {
    const index = remainingFields.findIndex(predicate);
    return index < 0 ? undefined : remainingFields.splice(index, 1)[0][1];
  };
  form.querySelectorAll("#hidden-fields input, #columns :is(input, select)").forEach((field) => field.remove());
  for (const input of form.querySelectorAll("[name]:is(input:not([type=file]), select, textarea)")) {
    if (input.matches("[type=checkbox], [type=radio]")) {
      input.checked = popValue(([name, value]) => name === input.name && value === input.value) !== undefined;
      continue;
    }
    const value = popValue(([name]) => name === input.name) ?? "";
    if (input.options && ![...input.options].some((option) => option.value === value)) input.add(new Option(value, value));
    input.value = value;
  }
  appendHiddenFields(form, remainingFields);
  return true;
}

const HANDOFF_KEY = "handoff";

// Opens the view of `button`, and sends it the button's value or, if that is empty, the whole of `form`.
export function sendHandoff(form, button) {
  const fields = [...new FormData(form)].filter(([, value]) => typeof value === "string");
  const handoff = { path: new URL(button.formAction).pathname, field: [button.name, button.value || String(new URLSearchParams(fields))] };
  try {
    sessionStorage.setItem(HANDOFF_KEY, JSON.stringify(handoff));
  } catch {
    return false;
  }
  location.assign(button.formAction);
  return true;
}

// Returns the field that another view sent to this one, once.
export function takeHandoff() {
  try {
    const handoff = JSON.parse(sessionStorage.getItem(HANDOFF_KEY));
    sessionStorage.removeItem(HANDOFF_KEY);
    return handoff?.path === location.pathname ? handoff.field : null;
  } catch {
    return null;
  }
}

for (const event of ["click", "submit", "beforeunload", "pagehide"]) addEventListener(event, flushState, true);
