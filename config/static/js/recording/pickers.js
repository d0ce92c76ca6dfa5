// Choosing the game and the players: a tap on a chip, or a search that can also add a new name.
import { addPlayer, announce, hasResult, isSame, occupant, removeRow, rowOf, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const games = form.querySelector('[data-picker="games"]');
const players = form.querySelector('[data-picker="players"]');
const offered = (picker) => picker.querySelector("[data-offered]");
const PATIENCE_MS = 2_500;
const TYPING_MS = 120;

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
    chip.append(create("input", { type: "radio", name: "game", value: choice.id }), choice.name);
    offered(games).prepend(chip);
  }
  for (const chip of chips(games)) chip.control.checked = Boolean(choice) && isSame(choiceOf(chip), choice);
}

/** A game is entered as it was last time, unless a result is typed already. */
function adoptUsualMode() {
  const usual = games.querySelector('[name="game"]:checked').dataset.mode;
  if (usual && !hasResult()) form.elements.mode.value = usual;
}

/** Everyone at the table has a pressed chip, which stays for the next match. */
export function redrawChips() {
  for (const choice of rows().map(occupant).reverse()) {
    if (choice.id !== "anonymous" && !chipFor(players, choice)) offered(players).prepend(chipOf(choice));
  }
  for (const chip of chips(players)) chip.setAttribute("aria-pressed", Boolean(rowOf(choiceOf(chip))));
}

/** A form that opens with its table seated shows only the chosen chips, which leaves room for the result. */
export function settlePickers() {
  const isSeated = Boolean(chosenGame()) && rows().length > 1;
  for (const picker of [games, players]) picker.classList.toggle("settled", isSeated);
}

async function search(picker, text) {
  try {
    const query = new URLSearchParams({ [picker.dataset.picker]: text });
    const response = await fetch(`${form.dataset.search}?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return await response.json();
  } catch {
    // Offline, only the chips can be searched. The server still takes a known "new" name for its owner.
    const key = (name) => name.normalize("NFKC").toLowerCase();
    const found = chips(picker).map(choiceOf).filter(({ name }) => key(name).includes(key(text)));
    return { found, is_free: !found.some(({ name }) => key(name) === key(text)), note: "" };
  }
}

function makeSearchable(picker, choose) {
  const input = picker.querySelector('[type="search"]');
  const results = picker.querySelector("[data-found]");
  let timer;

  async function show() {
    const text = input.value.trim();
    const { found = [], is_free: isFree, note = "" } = text ? await search(picker, text) : {};
    if (text !== input.value.trim()) return;
    results.replaceChildren(...found.map((choice) => option(choice, chipOf(choice))));
    if (isFree) {
      const label = picker.dataset.add.replace("{name}", () => text);
      results.append(option({ id: "new", name: text }, create("button", { type: "button", className: "chip extra", textContent: label })));
    }
    picker.querySelector("[data-note]").textContent = note;
    results.hidden = !text;
    offered(picker).hidden = Boolean(text);
  }

  function option(choice, chip) {
    chip.addEventListener("click", () => {
      input.value = "";
      show();
      choose(choice, input);
      announce();
    });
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
    await show();
    results.firstElementChild?.click();
  });
}

makeSearchable(games, (choice) => {
  chooseGame(choice);
  adoptUsualMode();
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

offered(games).addEventListener("input", adoptUsualMode);

offered(players).addEventListener("click", (event) => {
  const chip = event.target.closest(".chip:not([data-unfold])");
  if (!chip) return;
  const row = rowOf(choiceOf(chip));
  players.classList.remove("settled");
  if (row) removeRow(row);
  else addPlayer(choiceOf(chip));
  announce();
});
