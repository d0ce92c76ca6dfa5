// One-tap results without a reload, so that a scorer keeps their place in a long round and can tap on at once.
// Taps are sent one after another; the page is redrawn after the last, so a waiting tap's button never moves.
let queue = Promise.resolve();
let waiting = 0;
let alerts = [];

async function send(form, body, table) {
  const response = await fetch(form.action, { method: "POST", body });
  const main = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  alerts.push(...main.querySelectorAll("[role=alert]"));
  if (--waiting) return;
  document.querySelector("main").replaceChildren(...alerts, ...[...main.children].filter((each) => !alerts.includes(each)));
  if (alerts.length || !response.ok) scrollTo(0, 0);
  else document.querySelector(`#${table} a`)?.focus({ preventScroll: true });
  alerts = [];
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  const body = new FormData(form, submitter);
  const table = submitter.closest(".table");
  submitter.classList.add("primary");
  for (const button of table.querySelectorAll("button")) button.disabled = true;
  waiting++;
  // If it could not be sent, the browser says why, and the page never claims a result that is not stored.
  queue = queue.then(() => send(form, body, table.id)).catch(() => location.reload());
});
