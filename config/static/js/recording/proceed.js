// On a phone the result is below the fold. Until it is in view or typed, the bar at the foot leads there.
import { field, hasResult, rows } from "./seats.js";

const form = document.querySelector("#sheet");
const button = form.querySelector("[data-proceed]");
const result = form.querySelector("[data-result]");
let isBelowFold = false;

export function redrawProceed() {
  form.classList.toggle("has-result", hasResult());
  button.hidden = !isBelowFold || !rows().length || hasResult();
}

new IntersectionObserver(
  (changes) => {
    const { isIntersecting, boundingClientRect } = changes.pop();
    isBelowFold = !isIntersecting && boundingClientRect.top > 0;
    redrawProceed();
  },
  { rootMargin: "0px 0px -240px 0px" },
).observe(result);

button.addEventListener("click", () => {
  result.scrollIntoView();
  // Places and winners are tapped, so only scores should bring up the keypad.
  (form.elements.mode.value === "scores" ? field(rows()[0], "score") : result).focus({ preventScroll: true });
});
