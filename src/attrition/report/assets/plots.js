// Draws a figure with plotly, fitted to the width that it has, and gives its numbers as a table.

const AXIS = {
  automargin: true,
  fixedrange: true,
  zeroline: false,
  zerolinecolor: "#7d8793",
  gridcolor: "#edf0f3",
  linecolor: "#b9c0c9",
  title: { standoff: 8, font: { size: 12 } },
};
const THEME = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 11.5, color: "#55606d" },
    margin: { t: 8, r: 10, b: 30, l: 10 },
    xaxis: { ...AXIS, showgrid: false, showline: true, tickangle: 0 },
    yaxis: { ...AXIS, ticklabelstandoff: 7 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { align: "left", bgcolor: "white", bordercolor: "#b9c0c9", font: { color: "#1d2733" }, namelength: -1 },
    dragmode: false,
  },
};

const CONFIG = {
  displayModeBar: false,
  locale: "report",
  locales: { report: { format: { currency: [escaped(SETTINGS.sign), ""] } } },
};

async function loadPlotly() {
  const packed = atob(document.getElementById("plotly").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(stream).text();
  document.head.append(script);
}

function unescaped(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// One row for each value along the chart, and one column for each series. A trace may have a
// `heading` (an empty one leaves it out), and other values to show `beside` it.
function tableOf({ data, layout }) {
  const names = layout.yaxis.names;
  const [along, across] = names ? ["y", "x"] : ["x", "y"];
  const format = layout[`${across}axis`].cells ?? "amount";
  const series = data.flatMap((trace) => {
    const heading = unescaped(trace.heading ?? trace.name);
    const keys = names ? trace.y.map(Math.round) : trace[along];
    const [values, errors] = [trace[across], trace[`error_${across}`]];
    const bound = (end, lengths, sign) => ({
      heading: `${heading}, ${end}`,
      values: values.map((value, at) => (lengths[at] === null ? null : value + sign * lengths[at])),
    });
    const bounds = errors ? [bound("low", errors.arrayminus, -1), bound("high", errors.array, 1)] : [];
    const own = [{ heading, values }, ...bounds, ...(trace.beside ? [trace.beside] : [])];
    return heading ? own.map(({ values, ...column }) => ({ format, ...column, byKey: new Map(keys.map((key, at) => [key, values[at]])) })) : [];
  });
  const keys = [...new Set(series.flatMap(({ byKey }) => [...byKey.keys()]))].sort((a, b) => compareCells(a, b, 1));
  const { cells, title } = layout.xaxis;
  const key = names ? { heading: "Name", format: "text" } : { heading: unescaped(title.text) || cells[0].toUpperCase() + cells.slice(1), format: cells };
  return {
    columns: [key, ...series.map(({ heading, format }) => ({ heading, format }))],
    rows: keys.map((key) => [names?.[key] ?? key, ...series.map(({ byKey }) => byKey.get(key) ?? null)]),
  };
}

// plotly's own tooltip takes each series' nearest point, which may belong to the next period.
// This one is a row of the chart's table.
function tooltipTrace(figure) {
  const table = tableOf(figure);
  const [key, ...series] = shownColumns(table);
  const held = (row) => series.filter(({ at }) => row[at] !== null);
  const rows = table.rows.filter((row) => held(row).length);
  const heading = (row) => (DATES.includes(key.format) ? "" : `${key.heading}: `) + key.say(row[0]);
  const lines = (row) => held(row).map(({ at, heading, say }) => escaped(`${heading}: ${say(row[at])}`));
  const level = figure.data.flatMap((trace) => trace.y).find((value) => value !== null);
  return {
    x: rows.map((row) => row[0]),
    y: rows.map((row) => row[held(row).find(({ format }) => format === figure.layout.yaxis.cells)?.at] ?? level),
    hovertext: rows.map((row) => [`<b>${escaped(heading(row))}</b>`, ...lines(row)].join("<br>")),
    hoverinfo: "text",
    mode: "markers",
    marker: { size: 1, opacity: 0 },
    showlegend: false,
  };
}

// plotly would put ticks between whole numbers, or repeat a month, on a short axis.
function keepTicksWhole(axis, traces) {
  const values = new Set(traces.flatMap((trace) => trace.x ?? []).filter((x) => x !== null));
  const count = axis.range ? axis.range[1] - axis.range[0] : values.size;
  if (axis.tickvals || count > 6) return;
  if (axis.type === "date") {
    Object.assign(axis, { tickvals: [...values], tickformat: axis.hoverformat.replace(" %Y", "<br>%Y") });
  } else if (axis.tickformat === ",d") {
    axis.tickvals = axis.range ? [0, 1, 2, 3, 4, 5] : [...values];
  }
}

function fitToPhone(layout, traces) {
  // The legend stacks, and would take its height from the plot.
  const named = traces.filter((trace) => trace.name && trace.showlegend !== false);
  if (layout.showlegend !== false) layout.height += 16 * Math.max(0, named.length - 2);
  if (layout.xaxis.type === "date" && !layout.xaxis.tickvals) {
    const dayAndMonth = { dtickrange: [null, "M1"], value: "%-d %b<br>%Y" };
    const stops = [{ dtickrange: ["M12", null], value: "%Y" }, { dtickrange: ["M1", "M12"], value: "%b<br>%Y" }, dayAndMonth];
    Object.assign(layout.xaxis, { nticks: 4, tickformatstops: stops });
  }
}

function drawPlot(body, figure) {
  const { data, layout } = structuredClone(figure);
  const width = body.clientWidth;
  keepTicksWhole(layout.xaxis, data);
  if (width < 420) fitToPhone(layout, data);
  if (layout.yaxis.cells === "money") layout.yaxis.tickformat = `$${layout.yaxis.tickformat}`;
  if (!layout.hovermode && data.some((trace) => trace.y.some((value) => value !== null))) {
    for (const trace of data) trace.hoverinfo = "skip";
    data.push(tooltipTrace(figure));
    Object.assign(layout, { hovermode: "x", hoverdistance: -1 });
    Object.assign(layout.xaxis, { showspikes: true, spikemode: "across", spikethickness: 1, spikecolor: "#7d8793" });
  }
  return Plotly.newPlot(body, data, { ...layout, width, template: THEME }, CONFIG);
}
