// Keeps the form within reach when the connection is not, and its names only for as long as they may be kept.
import { watchMembership } from "../membership.js";
import { storeCopies } from "../offline-copies.js";
import { unheld } from "../outbox.js";
import { user } from "../session.js";
import { withholdChips } from "./pickers.js";

const form = document.querySelector("#sheet");
const notice = (name) => form.querySelector(`[data-notice="${name}"]`);
const isBlank = "blank" in form.dataset;

watchMembership((state) => {
  withholdChips(state !== "confirmed");
  notice("refused").hidden = state !== "refused";
  notice("unconfirmed").hidden = state === "refused" || (state === "confirmed" && !isBlank);
});

export function prepareForOffline() {
  for (const change of ["online", "offline"]) addEventListener(change, showConnection);
  document.addEventListener("outboxchange", showConnection);
  showConnection();
  // The worker had no copy for this link, and opened the plain form.
  const query = new URLSearchParams(location.search);
  const isLinked = ["rematch", "player", "game", "tournament"].some((name) => query.has(name));
  notice("unfilled").hidden = !isLinked || query.has("waiting") || "linked" in form.dataset;
  // If storing fails, the copy from an earlier visit stays.
  if (navigator.serviceWorker) addEventListener("load", () => store(form.dataset).catch(() => {}));
}

function showConnection() {
  form.querySelector("[data-offline]").hidden = navigator.onLine;
  // Without a service worker (they need HTTPS or localhost) a reload would leave only the browser's error page.
  // It is said only beside a waiting result, so that a lost connection moves nothing under the thumb.
  notice("keep-open").hidden = navigator.onLine || Boolean(navigator.serviceWorker?.controller) || !unheld().length;
}

async function store({ worker, scope }) {
  if (!navigator.onLine) return;
  await navigator.serviceWorker.register(worker, { scope });
  const loaded = performance.getEntriesByType("resource").filter((each) => each.initiatorType !== "fetch");
  await storeCopies(user + scope, new Set(loaded.map((each) => each.name.split("#")[0])));
}
