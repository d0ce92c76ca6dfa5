// Replaces the server's plain drawing of a rating with one that has axes and a cursor.
import { lineChart } from "./charts.js";

const DAY = 86400;
const box = document.querySelector("[data-rating-chart]");
const data = JSON.parse(document.getElementById("rating-curve").textContent);
const last = data[0].length - 1;
const { label, dateLabel, zone } = box.dataset;
const locale = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;

function written(seconds, parts) {
  return new Date(seconds * 1000).toLocaleString(locale, { timeZone: zone, ...parts });
}

function partsFor(step) {
  if (step >= 360 * DAY) return { year: "numeric" };
  if (step >= 28 * DAY) return { month: "short", year: "numeric" };
  return step >= DAY ? { day: "numeric", month: "short" } : { timeStyle: "short" };
}

box.replaceChildren();
// The caption stands in for axes, which only a screen reader now lacks.
box.nextElementSibling.classList.add("visually-hidden");
const chart = lineChart(box, data, {
  time: true,
  height: 220,
  tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), zone),
  x: { label: dateLabel, value: (_, seconds) => written(seconds ?? data[0][last], { dateStyle: "medium" }) },
  xAxis: { size: 30, space: 80, values: (_, ticks, _axis, _space, step) => ticks.map((at) => written(at, partsFor(step))) },
  series: [{ label, filled: true, value: (_, rating) => rating ?? data[1][last] }],
});
chart.setLegend({ idx: last });
