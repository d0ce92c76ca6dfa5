// The rows of the result: who sits in them, their teams, and the taps that fill them in.
const form = document.querySelector("#sheet");
const list = form.querySelector("[data-seats]");
const RESULTS = ["score", "place", "won"];
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const TEAM_COLOURS = 6;

export const rows = () => [...list.children];
export const field = (row, name) => row.querySelector(`[name="${name}"]`);
export const announce = () => form.dispatchEvent(new Event("sheetchange"));
const isOn = (name) => form.elements[name].checked;
const mode = () => form.elements.mode.value;
export const hasResult = () => rows().some((row) => field(row, "score").value || field(row, "place").value || field(row, "won").checked);
const teamOf = (row) => field(row, "team").value;

/** Arrays of the rows that share a result. */
function sides() {
  const keyOf = (row) => (isOn("cooperative") ? "" : (isOn("teams") && teamOf(row)) || row);
  const byKey = new Map();
  for (const row of rows()) byKey.set(keyOf(row), [...(byKey.get(keyOf(row)) ?? []), row]);
  return [...byKey.values()];
}
const sideOf = (row) => sides().find((side) => side.includes(row));

export function appendRow({ player, name, team = "", score = "", place = "", won = false }) {
  const row = document.querySelector("#seat").content.firstElementChild.cloneNode(true);
  for (const [column, value] of Object.entries({ player, name, team, score, place })) field(row, column).value = value;
  field(row, "won").checked = won;
  // Set here because only the script's ± button makes up for the minus that this keypad may lack.
  field(row, "score").inputMode = "decimal";
  row.querySelector("[data-name]").textContent = name;
  row.querySelector("[role=group]").setAttribute("aria-label", name);
  row.toggleAttribute("data-new", player === "new");
  list.append(row);
  return row;
}

export function clearRows() {
  list.replaceChildren();
  removed.length = 0;
  areTeamsGuessed = false;
}

export const occupant = (row) => ({ id: field(row, "player").value, name: field(row, "name").value });
export const isSame = (one, other) => one.id === other.id && (one.id !== "new" || one.name === other.name);

export function rowOf(choice, among = rows()) {
  return choice.id === "anonymous" ? undefined : among.find((row) => isSame(occupant(row), choice));
}

// A row removed by a slip of the thumb comes back as it was.
const removed = [];

export function removeRow(row) {
  removed.unshift(row);
  row.remove();
}

let areTeamsGuessed = false;

export function addPlayer(choice) {
  const row = list.appendChild(rowOf(choice, removed) ?? appendRow({ player: choice.id, name: choice.name }));
  if (isOn("teams") && ((areTeamsGuessed && !hasResult()) || !rows().some(teamOf))) guessTeams();
  else if (isOn("teams")) field(row, "team").value ||= teamOf(smallestTeam());
  takeResultOfSide(row);
}

function smallestTeam() {
  return sides().filter(([row]) => teamOf(row)).sort((a, b) => a.length - b.length)[0][0];
}

/** The columns that are on the screen, and so are saved. */
function columns() {
  if (mode() === "scores") return isOn("tie_break") ? ["score", "place"] : ["score"];
  return mode() === "places" ? ["place"] : ["won"];
}

/** Blank if it is still to be entered. Once someone has won, the others have lost. */
function resultOf(row, column) {
  if (column !== "won") return field(row, column).value.trim();
  return rows().some((each) => field(each, "won").checked) ? String(field(row, "won").checked) : "";
}

const agreesOn = (side, column) => new Set(side.map((row) => resultOf(row, column)).filter(Boolean)).size < 2;
const doSidesAgree = () => sides().every((side) => columns().every((column) => agreesOn(side, column)));

/** People name one team and then the other. Where the results say otherwise, equal results make a team. */
function guessTeams() {
  rows().forEach((row, index, all) => (field(row, "team").value = index < all.length / 2 ? "A" : "B"));
  areTeamsGuessed = true;
  if (doSidesAgree()) return;
  const results = rows().map((row) => columns().map((column) => resultOf(row, column)).join());
  const distinct = [...new Set(results)];
  rows().forEach((row, index) => {
    const number = distinct.indexOf(results[index]);
    field(row, "team").value = LETTERS[number] ?? number + 1;
  });
}

/** The site gives a team's result to a member who has none, so the form shows it there first. */
function fillBlanks() {
  for (const side of sides()) {
    for (const column of columns().filter((each) => each !== "won" && agreesOn(side, each))) {
      const given = side.find((row) => resultOf(row, column));
      if (given) copy(given, side.filter((row) => !resultOf(row, column)), [column]);
    }
  }
}

const teams = () => [...new Set(rows().map(teamOf).filter(Boolean))].sort();

/** Goes round the teams in use, and then a new one. */
function moveToNextTeam(row) {
  const choices = teams();
  const spare = LETTERS.find((letter) => !choices.includes(letter));
  if (spare && (sideOf(row).length > 1 || !teamOf(row))) choices.push(spare);
  field(row, "team").value = choices[(choices.indexOf(teamOf(row)) + 1) % choices.length];
  areTeamsGuessed = false;
  takeResultOfSide(row);
}

function copy(from, to, names) {
  for (const name of names) {
    const property = name === "won" ? "checked" : "value";
    for (const row of to) if (row !== from) field(row, name)[property] = field(from, name)[property];
  }
}

function takeResultOfSide(row) {
  const mate = sideOf(row).find((other) => other !== row);
  if (mate) copy(mate, [row], RESULTS);
}

/** A tap gives the next place, and a second tap takes it back. The last side left needs no tap. */
function togglePlace(row) {
  const placeOf = ([first]) => Number(field(first, "place").value) || 0;
  const give = (side, place) => side.forEach((each) => (field(each, "place").value = place));
  const next = () => Math.max(0, ...sides().map(placeOf)) + 1;
  const own = placeOf([row]);
  if (own) return sides().filter((side) => placeOf(side) >= own).forEach((side) => give(side, ""));
  give(sideOf(row), next());
  const left = sides().filter((side) => !placeOf(side));
  if (left.length === 1) give(left[0], next());
}

function tapName(row) {
  if (mode() === "winner") field(row, "won").click();
  else if (mode() === "places" || isOn("tie_break")) togglePlace(row);
  else field(row, "score").focus();
}

function flipSign(row) {
  const score = field(row, "score");
  score.value = /^\s*[-−]/.test(score.value) ? score.value.replace(/[-−]/, "") : `-${score.value}`;
  copy(row, sideOf(row), ["score"]);
  score.focus();
  score.setSelectionRange(score.value.length, score.value.length);
}

/** Brings what follows from the rows' order and teams up to date. */
export function redrawRows() {
  const labels = teams();
  rows().forEach((row, index) => {
    field(row, "won").value = index;
    row.querySelector("[data-label]").textContent = teamOf(row) || "–";
    row.querySelector("[data-team]").dataset.team = labels.indexOf(teamOf(row)) % TEAM_COLOURS;
  });
}

list.addEventListener("click", (event) => {
  const row = event.target.closest(".seat");
  const control = event.target.closest("button, .who");
  if (!control) return;
  event.preventDefault();
  if (control.matches(".who")) tapName(row);
  else if (control.matches("[data-team]")) moveToNextTeam(row);
  else if (control.matches("[data-sign]")) flipSign(row);
  else {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    (neighbour ? field(neighbour, "remove") : form.querySelector("[data-save]")).focus({ preventScroll: true });
    removeRow(row);
  }
  announce();
});

// The keypad stays open while the sign is changed.
list.addEventListener("mousedown", (event) => event.target.closest("[data-sign]") && event.preventDefault());

list.addEventListener("input", ({ target }) => {
  const row = target.closest(".seat");
  copy(row, sideOf(row), [target.name]);
});

// Enter goes on to the next side, and after the last one to the save button.
list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  const all = sides();
  const next = all[all.findIndex((side) => side.includes(event.target.closest(".seat"))) + 1];
  if (!next) return form.querySelector("[data-save]").focus();
  field(next[0], event.target.name).focus();
  field(next[0], event.target.name).select();
});

form.addEventListener("input", ({ target }) => {
  const opposite = { teams: "cooperative", cooperative: "teams" }[target.name];
  if (opposite && target.checked) form.elements[opposite].checked = false;
  if (!["teams", "cooperative", "mode", "tie_break"].includes(target.name)) return;
  // A switch changes nobody's result. Teams that were chosen by hand and disagree are left for Save to point out.
  const isSwitchedOn = target.name === "teams";
  if (isOn("teams") && ((isSwitchedOn && teams().length < 2) || ((isSwitchedOn || areTeamsGuessed) && !doSidesAgree()))) guessTeams();
  fillBlanks();
});
