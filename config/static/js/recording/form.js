// The record form: keeps a draft of what is typed, and saves through the outbox so that nothing is lost or doubled.
import * as outbox from "../outbox.js";
import { clearRefusal, refreshPreview, showRefusal } from "./feedback.js";
import { readFields, summary, writeFields } from "./fields.js";
import { prepareForOffline } from "./offline.js";
import { chosenGame, redrawChips, settlePickers } from "./pickers.js";
import { redrawProceed } from "./proceed.js";
import { redrawRows, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const startOver = form.querySelector("[data-start-over]");
const isEditing = "editing" in form.dataset;
const DRAFTS = "leaguehall.draft.";
const DRAFT_LIFE_MS = 24 * 3600 * 1000;
const draftName = `${DRAFTS}${outbox.user}${location.pathname}${location.search}`;

// randomUUID() is missing on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

let key = newKey();
let confirmed = [];
let reopened = outbox.find(new URLSearchParams(location.search).get("waiting"));
if (reopened?.user !== outbox.user) reopened = null;

// The server's rows are drawn afresh, so that all rows are alike, even after a post that beat this script.
for (const blank of form.querySelectorAll(".seat.plain, input.plain")) blank.remove();
const typedGame = form.elements.game_name.value;
form.elements.game_name.closest(".plain").remove();
const opening = [...(typedGame ? [["game", "new"], ["game_name", typedGame]] : []), ...readFields()];

function show(fields) {
  writeFields(fields);
  settlePickers();
  redraw();
}

function redraw() {
  redrawRows();
  redrawChips();
  redrawProceed();
  refreshPreview();
}

function keepDraft() {
  outbox.storage.write(draftName, { fields: readFields(), at: Date.now() });
  startOver.hidden = false;
}

function dropDraft() {
  outbox.storage.remove(draftName);
  startOver.hidden = true;
}

function begin() {
  outbox.hold(key, false);
  [key, confirmed, reopened] = [newKey(), [], null];
  form.removeAttribute("aria-busy");
  dropDraft();
  clearRefusal();
  show(opening);
}

function changed({ target }) {
  confirmed = [];
  // Typing in a seat clears its own error. Any other change may have mended them all.
  clearRefusal(target.closest(".seat") ?? form);
  redraw();
  keepDraft();
}

async function save() {
  const fields = [...readFields(), ...confirmed.map((token) => ["confirmed", token])];
  const url = location.pathname + location.search;
  const entry = { key, url, fields, user: outbox.user, enteredAt: reopened?.enteredAt ?? Date.now(), summary: summary() };
  outbox.hold(key, true);
  // Stored before it is sent, because the tab may be closed in between. A correction needs its author present.
  const isStored = !isEditing && outbox.keep(entry);
  if (isStored) dropDraft();
  const answer = await outbox.send(entry);
  if (answer.url) {
    outbox.forget(key);
    dropDraft();
    return location.assign(answer.url);
  }
  const isRefused = answer.errors || answer.question;
  if (isStored && !isRefused) {
    begin();
    return scrollTo(0, 0);
  }
  keepDraft();
  if (reopened) outbox.keep({ ...entry, refusal: answer });
  else outbox.forget(key);
  form.removeAttribute("aria-busy");
  const reason = answer.isSignedOut ? form.dataset.signedOut : form.dataset.unsent;
  showRefusal(isRefused ? answer : { errors: { __all__: [reason] } });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  if (!chosenGame()) return showRefusal({ errors: { game: [form.dataset.noGame] } });
  if (!rows().length) return showRefusal({ errors: { results: [form.dataset.noPlayers] } });
  if (event.submitter?.name === "confirmed") confirmed.push(event.submitter.value);
  form.setAttribute("aria-busy", "true");
  save();
});

form.addEventListener("input", changed);
form.addEventListener("sheetchange", changed);
startOver.addEventListener("click", begin);
for (const link of form.querySelectorAll("[data-leave]")) {
  link.addEventListener("click", () => {
    outbox.forget(key);
    dropDraft();
  });
}

// Coming back to a saved form must not show it filled in, as if it were still to be saved.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && form.hasAttribute("aria-busy")) isEditing ? location.reload() : begin();
});

for (const name of outbox.storage.names(DRAFTS)) {
  if (Date.now() - outbox.storage.read(name)?.at > DRAFT_LIFE_MS) outbox.storage.remove(name);
}
const draft = "posted" in form.dataset ? null : outbox.storage.read(draftName);
startOver.hidden = !draft;
show(draft?.fields ?? reopened?.fields ?? opening);
if (reopened) {
  key = reopened.key;
  outbox.hold(key, true);
  if (reopened.refusal && !draft) showRefusal(reopened.refusal);
}
if (!isEditing) prepareForOffline(form.dataset);
