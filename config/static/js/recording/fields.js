// The form as a list of [name, value] pairs: what is posted, kept as a draft, and queued.
import { chooseGame, chosenGame, clearSearches } from "./pickers.js";
import { appendRow, clearRows, field, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const ADDED_WHEN_SENT = ["csrfmiddlewaretoken", "key", "author"];
const COLUMNS = ["player", "name", "team", "score", "place"];
const backdate = form.querySelector("[data-backdate]");

export function readFields() {
  const data = new FormData(form);
  const game = chosenGame();
  for (const name of ADDED_WHEN_SENT) data.delete(name);
  // A game that was found by searching needs its name to get a chip again.
  data.set(game?.id === "new" ? "game_name" : "game_label", game?.name ?? "");
  if (backdate?.checked === false) data.set("played_at", "");
  return [...data];
}

export function writeFields(fields) {
  const data = new URLSearchParams(fields);
  const text = (name) => data.get(name) ?? "";
  const id = text("game") || (text("game_name") && "new");
  clearSearches();
  chooseGame(id && { id, name: text("game_name") || text("game_label") });
  clearRows();
  const [columns, winners] = [COLUMNS.map((name) => data.getAll(name)), data.getAll("won")];
  columns[0].forEach((_, index) => {
    const line = Object.fromEntries(COLUMNS.map((name, column) => [name, columns[column][index]]));
    appendRow({ ...line, player: line.player || "new", won: winners.includes(String(index)) });
  });
  for (const box of form.querySelectorAll('.switches [name], [name="low_wins"]')) box.checked = data.has(box.name);
  for (const name of ["mode", "played_at", "exact_time", "version"]) {
    if (form.elements[name]) form.elements[name].value = text(name);
  }
  if (backdate) backdate.checked = Boolean(text("played_at"));
  chooseTournament(text("tournament"));
}

function chooseTournament(id) {
  const offer = form.querySelector("[data-tournaments]");
  const inputs = [...offer.querySelectorAll("input")];
  for (const input of inputs) input.checked = input.value === id;
  if (!id || inputs.some((input) => input.checked)) return;
  // It has ended since, perhaps. The next preview names it.
  const unnamed = document.querySelector(id === "outside" ? "#outside-tournament" : "#some-tournament");
  offer.replaceChildren(unnamed.content.cloneNode(true));
  offer.querySelector("input").value = id;
}

/** A time that is half typed has no value, and would be taken for now. */
export const isTimeMissing = () => (backdate?.checked ?? true) && !form.elements.played_at.value;

/** Tells the style sheet what to show. */
export function redrawColumns() {
  for (const radio of form.elements.mode) form.classList.toggle(`no-${radio.value}`, !radio.checked);
  for (const name of ["teams", "tie_break"]) form.classList.toggle(`no-${name}`, !form.elements[name].checked);
  form.classList.toggle("with-seats", rows().length > 0);
  form.classList.toggle("with-new-game", chosenGame()?.id === "new");
  form.classList.toggle("backdated", Boolean(backdate?.checked));
}

/** Such as "Azul · Ada 71, Boris 64 · Friendly". */
export function summary() {
  const mode = form.elements.mode.value;
  const lineOf = (row) => {
    const [name, score, place] = ["name", "score", "place"].map((column) => field(row, column).value);
    if (mode === "winner") return field(row, "won").checked ? `1. ${name}` : name;
    return mode === "places" && place ? `${place}. ${name}` : `${name} ${mode === "scores" ? score : ""}`.trim();
  };
  const options = [...form.querySelectorAll(".switches :checked")].filter((box) => box.offsetParent).map((box) => box.labels[0].textContent);
  return [chosenGame()?.name, rows().map(lineOf).join(", "), ...options].filter(Boolean).join(" · ");
}

// Backdating starts from the community's clock, which may not be the phone's.
backdate?.addEventListener("input", () => {
  const input = form.elements.played_at;
  // Swedish dates are written as ISO 8601 asks.
  const clock = new Intl.DateTimeFormat("sv", { timeZone: input.dataset.zone, dateStyle: "short", timeStyle: "short" });
  if (backdate.checked) input.value ||= clock.format().replace(" ", "T");
});
