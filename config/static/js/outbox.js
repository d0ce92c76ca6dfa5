// Results that wait on this device until the site has them. Every page sends them.
// An entry is { key, user, url, fields, enteredAt, summary } and, once refused, has a `refusal`.
import { fetchWithin } from "./network.js";
import { AS_JSON, fetchSession, user } from "./session.js";
import { storage } from "./storage.js";

const PREFIX = "leaguehall.outbox.";
const PAUSE = "leaguehall.pause";
const LAST_SAVED = "leaguehall.saved";
const RETRY_MS = 10_000;
const MAX_PAUSE_MS = 3600 * 1000;
// Longer than a busy site takes to say so.
const PATIENCE_MS = 15_000;

// What this tab knows about an entry besides what is stored.
const inHand = new Set();
export const signedOut = new Set();
export const sent = [];

// randomUUID() is missing on plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// One item each, so that two tabs never overwrite each other's results.
export const find = (key) => storage.read(PREFIX + key);
export const keep = (entry) => storage.write(PREFIX + entry.key, entry);
export const forget = (key) => storage.remove(PREFIX + key);
const entries = () => storage.names(PREFIX).map(storage.read).filter(Boolean).sort((a, b) => a.enteredAt - b.enteredAt);
export const unheld = () => entries().filter((entry) => !inHand.has(entry.key));
export const waiting = () => entries().filter((entry) => entry.user === user);
export const isRefusal = (answer) => Boolean(answer.errors || answer.question);

const announce = () => document.dispatchEvent(new Event("outboxchange"));

function announceSaved() {
  const isRedrawn = !document.dispatchEvent(new Event("outboxsent", { cancelable: true }));
  if (!isRedrawn) document.dispatchEvent(new Event("pageoutdated"));
}

/** While a page handles an entry itself, this tab neither shows nor sends it. */
export function hold(key, isHeld) {
  inHand[isHeld ? "add" : "delete"](key);
  announce();
}

/** Whether the site has asked this device to wait. A clock that was put back ends the pause. */
export function isPaused() {
  const { from, until } = storage.read(PAUSE) ?? {};
  return from <= Date.now() && Date.now() < until;
}

/** `Retry-After` is a number of seconds, or a time on the site's clock. */
function pause(headers) {
  const after = headers.get("Retry-After") ?? "";
  const ms = /^\d+$/.test(after) ? after * 1000 : Date.parse(after) - Date.parse(headers.get("Date"));
  const length = Math.min(ms > 0 ? ms : RETRY_MS, MAX_PAUSE_MS);
  storage.write(PAUSE, { from: Date.now(), until: Date.now() + length });
  setTimeout(flush, length);
}

async function unlessBusy(request) {
  const response = await request;
  if (![429, 503].includes(response.status)) return response;
  pause(response.headers);
  throw new Error("The site is busy.");
}

/** Resolves to the site's answer ({ url }, { errors } or { question }), or to none of these if it is still to be sent. */
export async function send(entry) {
  try {
    const session = await (await unlessBusy(fetchSession())).json();
    signedOut[session.user === entry.user ? "delete" : "add"](entry.key);
    if (signedOut.has(entry.key)) return { isSignedOut: true };
    const body = new URLSearchParams([
      ...entry.fields,
      ["key", entry.key],
      ["author", entry.user],
      ["csrfmiddlewaretoken", session.csrf_token],
      ["waited_ms", Math.max(0, Date.now() - entry.enteredAt)],
    ]);
    const response = await unlessBusy(fetchWithin(PATIENCE_MS, entry.url, { ...AS_JSON, method: "POST", body }));
    if (response.status >= 500) return {};
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    const { denied } = document.querySelector("#outbox").dataset;
    return [400, 403, 404].includes(response.status) ? { errors: { __all__: [denied] }, isDenied: true } : {};
  } catch {
    return { isUnreachable: true };
  }
}

async function deliver(entry) {
  const answer = await send(entry);
  if (answer.url) {
    forget(entry.key);
    storage.write(LAST_SAVED, entry.key);
  } else if (isRefusal(answer) && find(entry.key)) keep({ ...entry, refusal: answer });
  return answer;
}

let lastTurn = Promise.resolve();
const inTurn = (action) => (lastTurn = lastTurn.then(action, action));

/** Stores a result and sends it after those in hand. Resolves as `send` does, with `isLost` if nothing keeps it. */
export async function submit({ url, fields, summary }) {
  const entry = { key: newKey(), user, url, fields, summary, enteredAt: Date.now() };
  hold(entry.key, true);
  const isStored = keep(entry);
  const answer = await inTurn(() => (isStored && isPaused() ? {} : deliver(entry)));
  hold(entry.key, false);
  return isStored || answer.url ? answer : { ...answer, isLost: true };
}

async function sendWaiting() {
  const count = sent.length;
  for (const { key } of waiting()) {
    const entry = find(key);
    if (isPaused()) break;
    if (!entry || entry.refusal || inHand.has(key)) continue;
    const answer = await deliver(entry);
    if (answer.url) sent.push({ ...entry, savedAt: answer.url });
    announce();
    if (answer.isUnreachable) break;
  }
  if (sent.length > count) announceSaved();
}

let isFlushDue = false;

export function flush() {
  if (isFlushDue) return;
  isFlushDue = true;
  inTurn(() => {
    isFlushDue = false;
    return sendWaiting();
  });
}

/** At a person's request, so it does not wait out a pause. */
export function retry(entry, ...fields) {
  keep({ ...entry, refusal: undefined, fields: [...entry.fields, ...fields] });
  storage.remove(PAUSE);
  announce();
  flush();
}

export function discard(entry) {
  forget(entry.key);
  announce();
}

addEventListener("online", flush);
addEventListener("storage", ({ key }) => (key === LAST_SAVED ? announceSaved() : announce()));
document.addEventListener("visibilitychange", flush);
setInterval(flush, RETRY_MS);
