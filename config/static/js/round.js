// One-tap results without a reload, so that a scorer keeps their place in a long round and can tap on at once.
// A tap goes through the outbox, which keeps it until the site has it; its table says how far it has got.
import { fetchWithin } from "./network.js";
import { isRefusal, submit, waiting } from "./outbox.js";

const PATIENCE_MS = 15_000;
// By table, what the outbox does not know: "sending", "saved" but not drawn yet, or "lost".
const states = new Map();
let lastChange = 0;

const form = () => document.querySelector("form[data-record-url]");
const isSending = () => [...states.values()].includes("sending");

function showStates() {
  const queued = new Map(waiting().map((entry) => [new URLSearchParams(entry.fields).get("table"), entry]));
  for (const table of form()?.querySelectorAll("[data-table]") ?? []) {
    const entry = queued.get(table.dataset.table);
    const state = states.get(table.dataset.table) ?? (entry && (entry.refusal ? "refused" : "waiting"));
    const isTaken = Boolean(state) && state !== "lost";
    table.dataset.state = state ?? "";
    table.querySelector("[role=status]").textContent = state ? form().dataset[state] : "";
    for (const button of table.querySelectorAll("button")) {
      button.disabled = isTaken;
      if (!isTaken) button.classList.remove("primary");
    }
  }
}

// Not while a tap is on its way, so that no button moves under the scorer's finger.
async function redraw() {
  const change = ++lastChange;
  try {
    const response = await fetchWithin(PATIENCE_MS, location.pathname);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#round");
    if (!fresh) throw new Error("The round was not sent.");
    if (change !== lastChange || isSending()) return;
    const focused = document.activeElement.closest(".table")?.id;
    document.querySelector("#round").replaceWith(fresh);
    for (const [id, state] of states) if (state === "saved") states.delete(id);
    showStates();
    if (focused) document.querySelector(`#${focused} a`)?.focus({ preventScroll: true });
  } catch {
    document.dispatchEvent(new Event("pageoutdated"));
  }
}

/** What the record form would send for this button, whose value is "table winner" or "table draw". */
function entryOf(table, button) {
  const { recordUrl, game, gameName, tournament } = form().dataset;
  const winner = button.value.split(" ")[1];
  const fields = Object.entries({ game, game_label: gameName, tournament, table: table.dataset.table, mode: "winner" });
  if (button.name === "forfeit") fields.push(["forfeit", "on"]);
  const results = [...table.querySelectorAll("[data-player]")].map((chair, position) => {
    const name = chair.querySelector(".name").textContent;
    fields.push(["player", chair.dataset.player], ["name", name]);
    if (winner === "draw" || winner === chair.dataset.player) fields.push(["won", String(position)]);
    return `${name} ${winner === "draw" ? "½" : Number(winner === chair.dataset.player)}`;
  });
  return { url: recordUrl, fields, summary: `${table.querySelector("h3").textContent} · ${results.join(", ")}` };
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("form[data-record-url] button");
  if (!button) return;
  event.preventDefault();
  const table = button.closest("[data-table]");
  const id = table.dataset.table;
  button.classList.add("primary");
  // A disabled button would drop the keyboard's place.
  table.querySelector("a").focus({ preventScroll: true });
  states.set(id, "sending");
  lastChange++;
  showStates();
  const answer = await submit(entryOf(table, button));
  if (answer.url || answer.isLost) states.set(id, answer.url ? "saved" : "lost");
  else states.delete(id);
  showStates();
  if (isRefusal(answer)) scrollTo(0, 0);
  if (!isSending() && (isRefusal(answer) || [...states.values()].includes("saved"))) redraw();
});

document.addEventListener("outboxchange", showStates);
document.addEventListener("outboxsent", (event) => {
  event.preventDefault();
  redraw();
});
showStates();
