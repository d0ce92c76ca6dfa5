// What the server says about the form: stakes as it is typed, and refusals or a question when it is saved.
import { readFields } from "./fields.js";
import { field, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const question = form.querySelector("[data-question]");
const offer = form.querySelector("[data-tournaments]");
const TYPING_MS = 200;
const SEATING = ["game", "player", "friendly", "teams", "cooperative", "played_at"];
let timer;
let request;
let previewedSeating;

const seating = () => JSON.stringify(readFields().filter(([name]) => SEATING.includes(name)));

/** A table is shown only for the match that it was found for. With no connection, no preview would take it away. */
export function withdrawTable() {
  if (seating() !== previewedSeating && offer.querySelector('[value="table"], [value="outside"]')) offer.replaceChildren();
}

export function refreshPreview() {
  previewedSeating = seating();
  clearTimeout(timer);
  request?.abort();
  timer = setTimeout(async () => {
    request = new AbortController();
    const body = new URLSearchParams([...readFields(), ["csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value]]);
    try {
      showPreview(await (await fetch(form.dataset.preview, { method: "POST", body, signal: request.signal })).json());
    } catch (error) {
      if (error.name !== "AbortError") showPreview({ stakes: [], note: "" });
    }
  }, TYPING_MS);
}

function showPreview({ stakes, note, tournaments }) {
  const figure = (text) =>
    Object.assign(document.createElement("span"), { textContent: text, className: { "+": "up", "−": "down" }[text[0]] ?? "" });
  rows().forEach((row, index) => {
    const parts = (stakes[index] ?? []).flatMap((text) => [" / ", figure(text)]);
    row.querySelector("[data-stake]").replaceChildren(...parts.slice(1));
  });
  form.querySelector("[data-stakes-note]").textContent = note;
  if (tournaments === undefined) return;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: tournaments }).content;
  const choices = (parent) => [...parent.querySelectorAll("label")].map((label) => label.textContent).join();
  if (choices(fresh) !== choices(offer)) offer.replaceChildren(fresh);
}

export function clearRefusal(part = form) {
  question.hidden = true;
  for (const place of part.querySelectorAll("[data-errors]")) place.textContent = "";
  for (const input of part.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
}

export function showRefusal(answer) {
  clearRefusal();
  if (answer.question) return ask(answer.question);
  const places = Object.entries(answer.errors).map(([key, texts]) => {
    const [name, number, column] = key.split(".");
    const row = rows()[number];
    const place = row?.querySelector("[data-errors]") ?? form.querySelector(`[data-errors="${name}"]`) ?? form.querySelector("[data-errors]");
    place.append(`${texts.join(" ")} `);
    const input = row ? field(row, column) : name === "played_at" && form.elements.played_at;
    if (!input?.offsetParent) return place;
    input.setAttribute("aria-invalid", "true");
    return input;
  });
  reveal(places[0]);
}

function ask({ text, match, answer, token, other_answer: otherAnswer = "", other_token: otherToken = "" }) {
  const [first, other] = question.querySelectorAll("button");
  question.querySelector("[data-text]").textContent = text;
  question.querySelector("[data-match]").textContent = match;
  Object.assign(first, { textContent: answer, value: token });
  Object.assign(other, { textContent: otherAnswer, value: otherToken, hidden: !otherToken });
  question.hidden = false;
  reveal(question);
}

function reveal(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}
