// Results that wait on this device until the site has them. Every page shows and sends them.
// An entry is { key, user, url, fields, enteredAt, summary } and, once refused, has a `refusal`.
const box = document.querySelector("#outbox");
const PREFIX = "leaguehall.outbox.";
const RETRY_MS = 10_000;
const PATIENCE_MS = 8_000;
export const OFFLINE_CACHE = "leaguehall.offline.";
export const user = box.dataset.user;

// What this tab knows about an entry besides what is stored.
const inHand = new Set();
const signedOut = new Set();
const sent = [];
let isFlushing = false;

// A browser may forbid storage, or have it full.
export const storage = {
  read: (name) => attempt(() => JSON.parse(localStorage.getItem(name))),
  write: (name, value) => attempt(() => localStorage.setItem(name, JSON.stringify(value)) ?? true),
  remove: (name) => attempt(() => localStorage.removeItem(name)),
  names: (prefix) => (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(prefix)),
};

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

// One item each, so that two tabs never overwrite each other's results.
export const find = (key) => storage.read(PREFIX + key);
export const keep = (entry) => storage.write(PREFIX + entry.key, entry);
export const forget = (key) => storage.remove(PREFIX + key);
const entries = () => storage.names(PREFIX).map(storage.read).filter(Boolean).sort((a, b) => a.enteredAt - b.enteredAt);
export const isWaiting = () => entries().some((entry) => entry.user === user && !entry.refusal && !inHand.has(entry.key));

/** While the form handles an entry itself, this tab neither shows nor sends it. */
export function hold(key, isHeld) {
  inHand[isHeld ? "add" : "delete"](key);
  render();
}

/** Resolves to the site's answer ({ url }, { errors } or { question }), or to {} if it is still to be sent. */
export async function send(entry) {
  try {
    const options = { headers: { Accept: "application/json" }, redirect: "error", signal: AbortSignal.timeout(PATIENCE_MS) };
    const session = await (await fetch(box.dataset.session, options)).json();
    signedOut[session.user === entry.user ? "delete" : "add"](entry.key);
    if (signedOut.has(entry.key)) return { isSignedOut: true };
    const body = new URLSearchParams([
      ...entry.fields,
      ["key", entry.key],
      ["author", entry.user],
      ["csrfmiddlewaretoken", session.csrf_token],
      ["waited_ms", Math.max(0, Date.now() - entry.enteredAt)],
    ]);
    const response = await fetch(entry.url, { ...options, method: "POST", body });
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    return [400, 403, 404].includes(response.status) ? { errors: { __all__: [box.dataset.denied] } } : {};
  } catch {
    return {};
  }
}

async function flush() {
  if (isFlushing || !user) return;
  isFlushing = true;
  for (const { key } of entries()) {
    const entry = find(key);
    if (entry?.user !== user || entry.refusal || inHand.has(key)) continue;
    const answer = await send(entry);
    if (answer.url) {
      forget(key);
      sent.push({ ...entry, savedAt: answer.url });
    } else if (answer.errors || answer.question) {
      if (find(key)) keep({ ...entry, refusal: answer });
    }
    render();
  }
  isFlushing = false;
}

function retry(entry, ...fields) {
  keep({ ...entry, refusal: undefined, fields: [...entry.fields, ...fields] });
  render();
  flush();
}

function discard(entry) {
  if (!confirm(box.dataset.discard)) return;
  forget(entry.key);
  render();
}

function viewOf(entry) {
  const { errors, question } = entry.refusal ?? {};
  const texts = box.dataset;
  if (entry.savedAt) return { tone: "success", status: texts.saved, actions: { view: entry.savedAt } };
  if (signedOut.has(entry.key)) return { tone: "warning", status: texts.signedOut, actions: { "sign-in": true } };
  const actions = { discard: () => discard(entry) };
  if (!question) actions.retry = () => retry(entry);
  if (!entry.refusal) return { tone: "warning", status: texts.waiting, actions };
  const link = new URL(entry.url, location);
  link.searchParams.set("waiting", entry.key);
  actions.correct = link.href;
  if (errors) return { tone: "error", status: texts.refused, detail: Object.values(errors).flat().join(" "), actions };
  actions.confirm = () => retry(entry, ["confirmed", question.token]);
  return { tone: "error", status: texts.refused, detail: `${question.text} ${question.match}`, answer: question.answer, actions };
}

function noticeOf({ tone, status, summary = "", detail = "", answer = "", actions = {} }) {
  const notice = box.querySelector("template").content.firstElementChild.cloneNode(true);
  notice.classList.add(tone);
  notice.querySelector("[data-status]").textContent = status;
  notice.querySelector("[data-summary]").textContent = summary;
  Object.assign(notice.querySelector("[data-detail]"), { textContent: detail, hidden: !detail });
  notice.querySelector('[data-action="confirm"]').textContent = answer;
  for (const control of notice.querySelectorAll("[data-action]")) {
    const action = actions[control.dataset.action];
    if (!action) control.remove();
    else if (typeof action === "string") control.href = action;
    else if (typeof action === "function") control.addEventListener("click", action);
  }
  return notice;
}

let shown = "[]";

function render() {
  const stored = entries().filter((entry) => !inHand.has(entry.key));
  const time = new Intl.DateTimeFormat(document.documentElement.lang, { weekday: "short", hour: "numeric", minute: "numeric" });
  const views = [...sent, ...stored.filter((entry) => entry.user === user)].map((entry) => ({
    ...viewOf(entry),
    key: entry.key,
    summary: `${entry.summary} · ${time.format(entry.enteredAt)}`,
  }));
  // Someone else's result is neither shown nor sent.
  if (stored.some((entry) => entry.user !== user)) views.push({ tone: "info", status: box.dataset.signedOut });
  // Redrawing an unchanged list would take the focus away and be read out again.
  if (shown === (shown = JSON.stringify(views))) return;
  box.replaceChildren(box.querySelector("template"), ...views.map(noticeOf));
  box.hidden = !views.length;
}

// The offline copy of the form lists a community's players, so it leaves with its owner.
window.caches?.keys().then((names) => {
  for (const name of names) if (name.startsWith(OFFLINE_CACHE) && name !== OFFLINE_CACHE + user) caches.delete(name);
});

addEventListener("online", flush);
addEventListener("storage", render);
document.addEventListener("visibilitychange", flush);
setInterval(flush, RETRY_MS);
render();
flush();
