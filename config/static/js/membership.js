// Drafts and copies of the record form hold a community's names, so they stay only while the site confirms membership.
// Each is stored under its kind, then a holder: a user's id and a community's address, such as "7/c/club/".
import { copyHolders, deleteCopies, deleteExpiredCopies, refreshCopies } from "./offline-copies.js";
import { fetchSession, user } from "./session.js";
import { MAX_OFFLINE_MS, storage } from "./storage.js";

export const DRAFTS = "leaguehall.draft.";
const CONFIRMED = "leaguehall.confirmed.";
const CHECK_MS = 60_000;
const REFUSED = 0;

const holderOf = (name) => name.match(/\d+\/c\/[^/]+\//)?.[0];
const isRecent = (time) => Math.abs(Date.now() - time) < MAX_OFFLINE_MS;
const here = holderOf(user + location.pathname);
let listener;

/** Calls `onChange` with "confirmed", "refused" or "unconfirmed" after each check of this page's community. */
export function watchMembership(onChange) {
  listener = onChange;
  if (storage.read(CONFIRMED + here) === null) storage.write(CONFIRMED + here, Date.now());
}

/** Waiting results are not touched: they stay in view until they are sent or discarded. */
async function forgetAllBut(isAllowed) {
  for (const name of storage.names(DRAFTS)) {
    if (!isAllowed(holderOf(name) ?? "") || !isRecent(storage.read(name)?.at)) storage.remove(name);
  }
  // Noted, because the Back button can still bring the form out of the browser's own cache.
  for (const name of storage.names(CONFIRMED)) if (!isAllowed(holderOf(name))) storage.write(name, REFUSED);
  for (const holder of await copyHolders()) await (isAllowed(holder) ? deleteExpiredCopies : deleteCopies)(holder);
}

async function allowedHolders() {
  try {
    const session = await (await fetchSession()).json();
    return session.communities.map((address) => session.user + address);
  } catch {
    return null;
  }
}

async function check() {
  const confirmations = storage.names(CONFIRMED);
  if (document.hidden || !(listener || confirmations.some(storage.read))) return;
  const allowed = await allowedHolders();
  for (const name of confirmations) if (allowed?.includes(holderOf(name))) storage.write(name, Date.now());
  await forgetAllBut((holder) => allowed?.includes(holder) ?? true);
  const confirmedAt = storage.read(CONFIRMED + here) ?? performance.timeOrigin;
  if (allowed ? !allowed.includes(here) : confirmedAt === REFUSED) listener?.("refused");
  else listener?.(allowed || isRecent(confirmedAt) ? "confirmed" : "unconfirmed");
  if (allowed?.includes(here)) await refreshCopies(here);
}

// Signing out needs no word from the site: the next page is drawn for nobody.
forgetAllBut((holder) => holder.startsWith(`${user}/`));
for (const event of ["pageshow", "online"]) addEventListener(event, check);
document.addEventListener("visibilitychange", check);
setInterval(check, CHECK_MS);
