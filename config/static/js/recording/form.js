// The record form: keeps a draft of what is typed, and saves through the outbox so that nothing is lost or doubled.
import * as outbox from "../outbox.js";
import { user } from "../session.js";
import { disownDraft, dropDraft, isReloaded, keepDraft, readDraft } from "./drafts.js";
import { clearRefusal, refreshPreview, showRefusal, withdrawTable } from "./feedback.js";
import { isTimeMissing, readFields, redrawColumns, summary, writeFields } from "./fields.js";
import { prepareForOffline } from "./offline.js";
import { chosenGame, learnDirection, redrawChips, settlePickers, unchosenText } from "./pickers.js";
import { redrawProceed } from "./proceed.js";
import { redrawRows, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const startOver = form.querySelector("[data-start-over]");
const offer = form.querySelector('[data-notice="draft"]');
const isEditing = "editing" in form.dataset;
const DOUBLE_TAP_MS = 500;

let key = outbox.newKey();
let confirmed = [];
let offered;
let reopened = outbox.find(new URLSearchParams(location.search).get("waiting"));
if (reopened?.user !== user) reopened = null;

// The server's rows are drawn afresh, so that all rows are alike, even after a post that beat this script.
for (const blank of form.querySelectorAll(".seat.plain, input.plain")) blank.remove();
const typedGame = form.elements.game_name.value;
form.elements.game_name.closest(".plain").remove();
const opening = [...(typedGame ? [["game", "new"], ["game_name", typedGame]] : []), ...readFields()];

function show(fields, { isDraft = false } = {}) {
  confirmed = [];
  offer.hidden = true;
  startOver.hidden = !isDraft;
  writeFields(fields);
  settlePickers();
  redraw();
}

function redraw() {
  redrawRows();
  redrawChips();
  redrawColumns();
  redrawProceed();
  refreshPreview();
}

function remember() {
  keepDraft(readFields(), summary());
  startOver.hidden = false;
}

/** The form as it opens, with any draft beside it. */
function open() {
  show(reopened?.fields ?? opening);
  disownDraft();
  offered = "posted" in form.dataset ? null : readDraft();
  offer.hidden = !offered;
  offer.querySelector("[data-summary]").textContent = offered?.summary ?? "";
}

function resume(draft) {
  clearRefusal();
  show(draft.fields, { isDraft: true });
  remember();
}

function begin() {
  outbox.hold(key, false);
  [key, reopened] = [outbox.newKey(), null];
  form.removeAttribute("aria-busy");
  dropDraft();
  // A reload would otherwise take the next match for the reopened result, and save it in that one's place.
  const address = new URL(location);
  address.searchParams.delete("waiting");
  history.replaceState(null, "", address);
  clearRefusal();
  show(opening);
}

function changed({ target }) {
  confirmed = [];
  // Typing in a seat clears its own error. Any other change may have mended them all.
  clearRefusal(target.closest(".seat") ?? form);
  withdrawTable();
  redraw();
  remember();
}

async function save() {
  const fields = [...readFields(), ...confirmed.map((token) => ["confirmed", token])];
  const url = location.pathname + location.search;
  const entry = { key, url, fields, user, enteredAt: reopened?.enteredAt ?? Date.now(), summary: summary() };
  outbox.hold(key, true);
  // Stored before it is sent, because the tab may be closed in between. A correction needs its author present.
  const isStored = !isEditing && outbox.keep(entry);
  if (isStored) dropDraft();
  const doubleTap = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  const answer = isStored && outbox.isPaused() ? {} : await outbox.send(entry);
  // A second tap must not land on what takes the button's place, such as the answer to a question.
  if (!answer.url) await doubleTap;
  // The form has been started afresh meanwhile, and has left this result to the outbox.
  if (key !== entry.key) return;
  if (answer.url) {
    outbox.forget(key);
    dropDraft();
    return location.assign(answer.url);
  }
  if (isStored && !outbox.isRefusal(answer)) {
    begin();
    return scrollTo(0, 0);
  }
  remember();
  // The draft will go with the membership, so a result that is denied stays in the outbox as well.
  if (reopened || (isStored && answer.isDenied)) outbox.keep({ ...entry, refusal: answer });
  else outbox.forget(key);
  form.removeAttribute("aria-busy");
  const reason = answer.isSignedOut ? form.dataset.signedOut : form.dataset.unsent;
  showRefusal(outbox.isRefusal(answer) ? answer : { errors: { __all__: [reason] } });
}

/** What is missing, or is on the screen but would not be saved. */
function obstacle() {
  const { picker, text } = unchosenText() ?? {};
  if (text) return { [picker]: [form.dataset.unchosen.replace("{text}", () => text)] };
  if (!chosenGame()) return { game: [form.dataset.noGame] };
  if (!rows().length) return { results: [form.dataset.noPlayers] };
  return isTimeMissing() ? { played_at: [form.dataset.noTime] } : null;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  const errors = obstacle();
  if (errors) return showRefusal({ errors });
  form.setAttribute("aria-busy", "true");
  save();
});

// While it is being saved, the form stays as it was sent.
for (const type of ["click", "beforeinput"]) {
  form.addEventListener(type, (event) => {
    if (!form.hasAttribute("aria-busy")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

for (const button of form.querySelectorAll('button[name="confirmed"]')) {
  button.addEventListener("click", () => confirmed.push(button.value));
}
form.addEventListener("input", changed);
form.addEventListener("sheetchange", changed);
startOver.addEventListener("click", begin);
offer.querySelector("[data-resume]").addEventListener("click", () => resume(offered));
offer.querySelector("[data-discard]").addEventListener("click", () => {
  offer.hidden = true;
  if (startOver.hidden) dropDraft();
});
for (const link of form.querySelectorAll("[data-leave]")) {
  link.addEventListener("click", () => {
    outbox.forget(key);
    dropDraft();
  });
}

// The form shows no figures that a sent result would outdate, but for its stakes.
document.addEventListener("outboxsent", (event) => {
  event.preventDefault();
  refreshPreview();
});

// A form that the Back button brings out of the browser's memory opens as any other visit does.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (isEditing) {
    disownDraft();
    location.reload();
  } else if (form.hasAttribute("aria-busy")) begin();
  else {
    clearRefusal();
    open();
  }
});

outbox.waiting().forEach(learnDirection);
const draft = readDraft();
if (draft && isReloaded(draft) && !("posted" in form.dataset)) resume(draft);
else open();
if (reopened) {
  key = reopened.key;
  outbox.hold(key, true);
  if (reopened.refusal && startOver.hidden) showRefusal(reopened.refusal);
}
if (!isEditing) prepareForOffline();
