// Draws a figure with plotly, fitted to the width that it has.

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
    hovermode: "x unified",
    hoverlabel: { bgcolor: "white", bordercolor: "#b9c0c9", font: { color: "#1d2733" }, namelength: -1 },
    dragmode: false,
  },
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

function fitHeatmaps(heatmaps, width, height) {
  for (const trace of heatmaps.filter((trace) => trace.first_ages)) {
    trace.z = trace.z.map((row, at) => Array(trace.first_ages[at]).fill(null).concat(row));
  }
  const columns = Math.max(...heatmaps.flatMap((trace) => trace.z.map((row) => row.length)));
  for (const trace of heatmaps) {
    const [cellWidth, cellHeight] = [(width - 130) / columns, (height - 90) / trace.z.length];
    trace.xgap = trace.ygap = Math.min(cellWidth, cellHeight) >= 8 ? 1 : 0;
    const characterWidth = cellWidth / (trace.cell_characters ?? 3);
    if (characterWidth >= 7.5 && cellHeight >= 13) {
      trace.texttemplate = trace.cell_text;
      trace.textfont = { size: characterWidth >= 11 ? 11 : 9 };
    }
  }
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

function drawPlot(body, figure) {
  const { data, layout } = structuredClone(figure);
  const width = body.clientWidth;
  // On a phone the legend stacks, and would take its height from the plot.
  const named = data.filter((trace) => trace.name && trace.showlegend !== false);
  if (width < 420 && layout.showlegend !== false) layout.height += 16 * Math.max(0, named.length - 2);
  fitHeatmaps(data.filter((trace) => trace.type === "heatmap"), width, layout.height);
  keepTicksWhole(layout.xaxis, data);
  return Plotly.newPlot(body, data, { ...layout, width, template: THEME }, { displayModeBar: false });
}
