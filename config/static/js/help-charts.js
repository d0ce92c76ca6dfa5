// Draws what the server's engine computes for the sliders. No formula lives here.
import { lineChart } from "./charts.js";

const number = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false });

function showSliders(form) {
  for (const slider of form.querySelectorAll("[type=range]")) {
    slider.previousElementSibling.textContent = number.format(slider.value);
    const [, player] = slider.name.split("weight_");
    if (player) slider.parentElement.hidden = Number(player) > form.elements.players.valueAsNumber;
  }
}

function connect(form) {
  const status = form.querySelector("[role=status]");
  const query = () => new URLSearchParams(new FormData(form)).toString();
  let chart;
  let busy = false;

  function draw({ data, series, summary }) {
    const { xLabel, yLabel } = form.dataset;
    const legend = { markers: { dash: (_, line) => (series[line - 1]?.dashed ? "dashed" : "solid") } };
    chart?.destroy();
    chart = lineChart(form.querySelector(".chart"), data, { series, xLabel, yLabel, legend, height: 320 });
    status.textContent = summary;
  }

  // One request at a time: a dragged slider asks again only when the last answer is in.
  async function update() {
    showSliders(form);
    if (busy) return;
    busy = true;
    const asked = query();
    try {
      const response = await fetch(`${form.action}?${asked}`);
      if (!response.ok) throw new Error(response.statusText);
      draw(await response.json());
    } catch {
      status.textContent = form.dataset.failed;
    }
    busy = false;
    if (query() !== asked) update();
  }

  form.addEventListener("input", update);
  update();
}

document.querySelectorAll("[data-chart]").forEach(connect);
