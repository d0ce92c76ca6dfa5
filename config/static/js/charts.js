// uPlot line charts in the site's colours, which follow the theme and the width of their box.

// A canvas cannot read CSS variables, so an element resolves them.
function resolve(box, token) {
  const probe = box.appendChild(document.createElement("i"));
  probe.style.color = `var(${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/**
 * `data` is uPlot's: [xs, ys, …]. Each of `series` is {label, colour: 1–6, dashed, filled} and any uPlot series option.
 * `x` holds options for the x series. Returns the uPlot, whose `setData` redraws it.
 */
export function lineChart(box, data, { series, x = {}, time = false, height = 260, xLabel, yLabel, xAxis, ...options }) {
  const paint = (token) => () => resolve(box, token);
  const font = "12px Inter, system-ui, sans-serif";
  const axis = { font, labelFont: font, stroke: paint("--muted"), grid: { stroke: paint("--line"), width: 1 }, ticks: { show: false } };
  const number = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 2 });
  const values = (_, ticks) => ticks.map(number.format);
  const lines = series.map(({ colour, dashed, filled, ...rest }, index) => {
    const stroke = paint(`--series-${colour ?? (index % 6) + 1}`);
    const fill = filled ? () => stroke().replace(")", ", 0.1)") : undefined;
    return { stroke, fill, width: 2, dash: dashed ? [6, 5] : undefined, points: { show: false }, ...rest };
  });
  const alive = new AbortController();
  const resizing = new ResizeObserver(() => box.clientWidth !== chart.width && chart.setSize({ width: box.clientWidth, height }));
  const release = () => {
    alive.abort();
    resizing.disconnect();
  };
  const chart = new uPlot(
    {
      width: box.clientWidth,
      height,
      scales: { x: { time } },
      axes: [{ ...axis, label: xLabel, ...(time ? {} : { values }), ...xAxis }, { ...axis, label: yLabel, values }],
      series: [{ label: xLabel, ...x }, ...lines],
      plugins: [{ hooks: { destroy: release } }],
      ...options,
    },
    data,
    box,
  );
  resizing.observe(box);
  const repaint = () => chart.redraw(false);
  document.addEventListener("themechange", repaint, { signal: alive.signal });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint, { signal: alive.signal });
  return chart;
}
