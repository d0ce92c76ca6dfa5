// Choosing the game and the players: a tap on a chip, or a search that can also add a new name.
import { fetchWithin } from "../network.js";
import { addPlayer, announce, hasResult, isSame, occupant, removeRow, rowOf, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const games = form.querySelector('[data-picker="games"]');
const players = form.querySelector('[data-picker="players"]');
const offered = (picker) => picker.querySelector("[data-offered]");
const searchBox = (picker) => picker.querySelector('[type="search"]');
const FOLDED_CHIPS = 14;
const PATIENCE_MS = 2_500;
const TYPING_MS = 120;

// Near enough to the site's own rule, which has the last word.
const keyOf = (name) => name.normalize("NFKC").replace(/[İı]/g, "i").toLowerCase();
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const chipOf = ({ id, name }) => create("button", { type: "button", className: "chip", value: id, textContent: name });
const choiceOf = (chip) => ({ id: (chip.control ?? chip).value, name: chip.textContent.trim() });
const chips = (picker) => [...offered(picker).querySelectorAll(".chip:not(.extra)")];
const chipFor = (picker, choice) => chips(picker).find((chip) => isSame(choiceOf(chip), choice));

export function chosenGame() {
  const radio = games.querySelector('[name="game"]:checked');
  return radio && choiceOf(radio.parentElement);
}

export function chooseGame(choice) {
  if (choice && !chipFor(games, choice)) {
    const chip = create("label", { className: "chip" });
    chip.append(create("input", { type: "radio", name: "game", value: choice.id }), create("span", { textContent: choice.name }));
    offered(games).prepend(chip);
  }
  for (const chip of chips(games)) chip.control.checked = Boolean(choice) && isSame(choiceOf(chip), choice);
}

// By name, whether the lowest score wins in each game that is new on this device. Every match of it says so,
// because any of them may be the first to reach the site.
const directions = new Map();

export function learnDirection({ fields }) {
  const data = new URLSearchParams(fields);
  if (data.get("game_name")) directions.set(keyOf(data.get("game_name")), data.has("low_wins"));
}

/** A game is entered as it was last time, unless a result is typed already. */
function adoptHabits() {
  const usual = games.querySelector('[name="game"]:checked').dataset.mode;
  if (usual && !hasResult()) form.elements.mode.value = usual;
  form.elements.low_wins.checked = directions.get(keyOf(chosenGame().name)) ?? false;
}

/** Everyone at the table has a pressed chip, which stays for the next match. */
export function redrawChips() {
  for (const choice of rows().map(occupant).reverse()) {
    if (choice.id !== "anonymous" && !chipFor(players, choice)) offered(players).prepend(chipOf(choice));
  }
  for (const chip of chips(players)) chip.setAttribute("aria-pressed", Boolean(rowOf(choiceOf(chip))));
  for (const chip of chips(games)) chip.classList.toggle("chosen", chip.control.checked);
  players.classList.toggle("crowded", chips(players).length > FOLDED_CHIPS);
  if (chosenGame()?.id === "new") directions.set(keyOf(chosenGame().name), form.elements.low_wins.checked);
}

const withheld = new Map();

/** Takes the names that are not chosen off the page, or puts them back. */
export function withholdChips(isWithheld) {
  for (const [chip, picker] of withheld) {
    if (!isWithheld && !chipFor(picker, choiceOf(chip))) picker.querySelector("[data-unfold]").before(chip);
  }
  if (!isWithheld) return withheld.clear();
  form.querySelector("datalist")?.remove();
  for (const picker of [games, players]) {
    for (const chip of chips(picker).filter((each) => !each.matches('.chosen, [aria-pressed="true"]'))) {
      withheld.set(chip, picker);
      chip.remove();
    }
  }
}

/** A name that was typed into a search box, and neither chosen nor cleared. */
export function unchosenText() {
  const typed = [games, players].map((each) => ({ picker: each.dataset.picker, text: searchBox(each).value.trim() }));
  return typed.find(({ text }) => text);
}

export function clearSearches() {
  for (const picker of [games, players]) clearSearch(picker);
}

function clearSearch(picker) {
  searchBox(picker).value = "";
  showFound(picker, []);
}

function showFound(picker, options, note = "") {
  const results = picker.querySelector("[data-found]");
  results.replaceChildren(...options);
  results.hidden = !searchBox(picker).value.trim();
  offered(picker).hidden = !results.hidden;
  picker.querySelector("[data-note]").textContent = note;
  if (results.hidden) picker.querySelector(`[data-errors="${picker.dataset.picker}"]`).textContent = "";
}

/** A form that opens with its table seated shows only the chosen chips, which leaves room for the result. */
export function settlePickers() {
  const isSeated = Boolean(chosenGame()) && rows().length > 1;
  for (const picker of [games, players]) picker.classList.toggle("settled", isSeated);
}

async function search(picker, text) {
  try {
    const query = new URLSearchParams({ [picker.dataset.picker]: text });
    const response = await fetchWithin(PATIENCE_MS, `${form.dataset.search}?${query}`);
    return await response.json();
  } catch {
    // Offline, only the chips can be searched. The server still takes a known "new" name for its owner.
    const found = chips(picker).map(choiceOf).filter(({ name }) => keyOf(name).includes(keyOf(text)));
    const exact = found.find(({ name }) => keyOf(name) === keyOf(text));
    return { found, exact, is_free: !exact, note: "" };
  }
}

function makeSearchable(picker, choose) {
  const input = searchBox(picker);
  let timer;

  /** Resolves to what the text can only mean: the one who has that very name, or a new name that is like no other. */
  async function show() {
    const text = input.value.trim();
    const { found = [], exact, is_free: isFree, note } = text ? await search(picker, text) : {};
    if (text !== input.value.trim()) return null;
    const options = found.map((choice) => option(choice, chipOf(choice)));
    const added = isFree && { id: "new", name: text };
    if (added) {
      const label = picker.dataset.add.replace("{name}", () => text);
      options.push(option(added, create("button", { type: "button", className: "chip extra", textContent: label })));
    }
    showFound(picker, options, note);
    return exact ?? (!found.length && added);
  }

  function pick(choice) {
    clearSearch(picker);
    choose(choice, input);
    announce();
  }

  function option(choice, chip) {
    chip.addEventListener("click", () => pick(choice));
    return chip;
  }

  input.addEventListener("input", (event) => {
    event.stopPropagation();
    clearTimeout(timer);
    timer = setTimeout(show, TYPING_MS);
  });
  input.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    clearTimeout(timer);
    const meant = await show();
    if (meant) pick(meant);
    else if (input.value.trim()) picker.querySelector("[data-note]").textContent ||= form.dataset.tapOne;
  });
}

makeSearchable(games, (choice) => {
  chooseGame(choice);
  adoptHabits();
  chipFor(games, choice).control.focus();
});

makeSearchable(players, (choice, input) => {
  if (!rowOf(choice)) addPlayer(choice);
  input.focus();
});

for (const picker of [games, players]) {
  picker.querySelector("[data-unfold]").addEventListener("click", () => {
    const firstHidden = chips(picker).find((chip) => !chip.offsetParent);
    picker.classList.remove(picker.matches(".settled") ? "settled" : "folded");
    firstHidden?.focus();
  });
}

offered(games).addEventListener("input", adoptHabits);

offered(players).addEventListener("click", (event) => {
  const chip = event.target.closest(".chip:not([data-unfold])");
  if (!chip) return;
  const row = rowOf(choiceOf(chip));
  players.classList.remove("settled");
  if (row) removeRow(row);
  else addPlayer(choiceOf(chip));
  announce();
});
