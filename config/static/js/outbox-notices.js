// Shows the waiting results at the top of every page, and redraws a page that a sent one has outdated.
import { discard, flush, isPaused, retry, sent, signedOut, unheld } from "./outbox.js";
import { user } from "./session.js";
import { tabStorage } from "./storage.js";

const box = document.querySelector("#outbox");
const texts = box.dataset;
const SENT_BEFORE_RELOAD = "leaguehall.sent";
let isOutdated = false;
let isTypedIn = false;

function viewOf(entry) {
  const { errors, question, isDenied } = entry.refusal ?? {};
  if (entry.savedAt) return { tone: "success", status: texts.saved, actions: { view: entry.savedAt } };
  if (signedOut.has(entry.key)) return { tone: "warning", status: texts.signedOut, actions: { "sign-in": true } };
  const actions = { discard: () => confirm(texts.discard) && discard(entry) };
  if (!question) actions.retry = () => retry(entry);
  if (!entry.refusal) return { tone: "warning", status: isPaused() ? texts.busy : texts.waiting, actions };
  const link = new URL(entry.url, location);
  link.searchParams.set("waiting", entry.key);
  if (!isDenied) actions.correct = link.href;
  if (errors) return { tone: "error", status: texts.refused, detail: Object.values(errors).flat().join(" "), actions };
  actions.confirm = () => retry(entry, ["confirmed", question.token]);
  if (question.other_token) actions.other = () => retry(entry, ["confirmed", question.other_token]);
  const labels = { confirm: question.answer, other: question.other_answer };
  return { tone: "error", status: texts.refused, detail: `${question.text} ${question.match}`, labels, actions };
}

function noticeOf({ tone, status, summary = "", detail = "", labels = {}, actions = {} }) {
  const notice = box.querySelector("template").content.firstElementChild.cloneNode(true);
  notice.classList.add(tone);
  notice.querySelector("[data-status]").textContent = status;
  notice.querySelector("[data-summary]").textContent = summary;
  Object.assign(notice.querySelector("[data-detail]"), { textContent: detail, hidden: !detail });
  for (const control of notice.querySelectorAll("[data-action]")) {
    const action = actions[control.dataset.action];
    control.textContent ||= labels[control.dataset.action];
    if (!action) control.remove();
    else if (typeof action === "string") control.href = action;
    else if (typeof action === "function") control.addEventListener("click", action);
  }
  return notice;
}

let shown = "[]";

function render() {
  const stored = unheld();
  const time = new Intl.DateTimeFormat(document.documentElement.lang, { weekday: "short", hour: "numeric", minute: "numeric" });
  const views = [...sent, ...stored].filter((entry) => entry.user === user).map((entry) => ({
    ...viewOf(entry),
    key: entry.key,
    summary: `${entry.summary} · ${time.format(entry.enteredAt)}`,
  }));
  // Someone else's result is neither shown nor sent.
  if (stored.some((entry) => entry.user !== user)) views.push({ tone: "info", status: texts.signedOut });
  if (isOutdated) views.push({ tone: "info", status: texts.outdated, actions: { reload } });
  // Redrawing an unchanged list would take the focus away and be read out again.
  if (shown === (shown = JSON.stringify(views))) return;
  box.replaceChildren(box.querySelector("template"), ...views.map(noticeOf));
  box.hidden = !views.length;
}

function reload() {
  tabStorage.write(SENT_BEFORE_RELOAD, sent);
  location.reload();
}

document.addEventListener("input", () => (isTypedIn = true));
document.addEventListener("outboxchange", render);
document.addEventListener("pageoutdated", () => {
  if (texts.method !== "GET") return;
  // A reload would take away what was typed, or what a page with a form shows only once.
  if (!isTypedIn && !document.querySelector('main form[method="post"]')) return reload();
  isOutdated = true;
  render();
});

sent.push(...(tabStorage.read(SENT_BEFORE_RELOAD) ?? []));
tabStorage.remove(SENT_BEFORE_RELOAD);
render();
// Only once the page's other scripts have run, so that they hear of what is sent.
document.addEventListener("DOMContentLoaded", flush);
