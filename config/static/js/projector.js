// Both projectors: fits the page to the screen, and owns up when it cannot be refreshed.
import { MAX_OFFLINE_MS } from "./storage.js";

const root = document.documentElement;
const SMALLEST_SCALE = 0.3;
let refreshedAt = Date.now();

function fit() {
  const isRoomScreen = matchMedia("(min-width: 48rem)").matches;
  for (let scale = 1; scale > SMALLEST_SCALE; scale *= 0.97) {
    root.style.setProperty("--scale", scale);
    if (!isRoomScreen || root.scrollHeight <= root.clientHeight) return;
  }
}

function say(notice) {
  for (const each of document.querySelectorAll("[data-notice]")) each.hidden = each.dataset.notice !== notice;
}

/** The emptied element goes on asking, so the board returns with the right to see it. */
const takeDown = () => document.querySelector("#live").replaceChildren();

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) {
    refreshedAt = Date.now();
    say(null);
  } else if ([403, 404].includes(detail.xhr.status)) {
    takeDown();
    say("refused");
  } else {
    if (Date.now() - refreshedAt > MAX_OFFLINE_MS) takeDown();
    say("stale");
  }
  fit();
});

document.addEventListener("htmx:afterSettle", fit);
document.fonts.addEventListener("loadingdone", fit);
for (const event of ["load", "resize"]) addEventListener(event, fit);
fit();

// Safari has these under a prefix before 16.4, and not at all on an iPhone.
const enter = root.requestFullscreen ?? root.webkitRequestFullscreen;
const exit = document.exitFullscreen ?? document.webkitExitFullscreen;
const button = document.querySelector("[data-full-screen]");
if (!enter) button?.remove();
button?.addEventListener("click", () => {
  if (document.fullscreenElement ?? document.webkitFullscreenElement) exit.call(document);
  else enter.call(root);
});
