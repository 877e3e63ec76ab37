// Fills each figure with its view of the chosen segment, and keeps it fitted.

const main = document.querySelector("main");
const segmentChoice = document.getElementById("segment");
const figures = [...document.querySelectorAll("figure")];
const readCharts = (name) => JSON.parse(document.getElementById(`charts-${name}`)?.textContent ?? "{}");
const common = readCharts("common");
// The label of the view last chosen for each figure, and the view that it shows now.
const chosen = new Map();
const shown = new Map();
let charts = {};
let drawnWidth = 0;
let waiting = [];

function describe(figure) {
  const views = charts[figure.id] ?? [];
  const view = views.find(({ label }) => label === chosen.get(figure)) ?? views[0];
  figure.hidden = !view;
  shown.set(figure, view);
  if (!view) return;
  const select = figure.querySelector("select");
  select.replaceChildren(...views.map(({ label }) => new Option(label, label)));
  select.value = view.label;
  select.hidden = !view.label;
  figure.querySelector(".choice").textContent = view.label && `: ${view.label}`;
  figure.querySelector(".caption").textContent = view.caption;
  const tags = view.tags.map((tag) => element("span", { className: "tag" }, tag));
  figure.querySelector(".tags").replaceChildren(...tags);
  const body = figure.querySelector(".body");
  Plotly.purge(body);
  body.replaceChildren();
  body.style.minHeight = view.figure ? `${view.figure.layout.height}px` : "";
  if (view.table) drawTable(body, view.table);
}

function plot(figure) {
  const view = shown.get(figure);
  if (view?.figure) drawPlot(figure.querySelector(".body"), view.figure);
}

// One at a time and nearest first, so that the page answers while the rest are drawn.
async function plotSoon(changed) {
  const distance = (figure) => Math.abs(figure.getBoundingClientRect().top);
  const isIdle = main.ariaBusy === "false" || drawnWidth === 0;
  waiting = [...new Set([...waiting, ...changed])].sort((a, b) => distance(a) - distance(b));
  drawnWidth = main.clientWidth;
  main.ariaBusy = "true";
  if (!isIdle) return;
  while (waiting.length) {
    try {
      plot(waiting.shift());
    } catch (error) {
      reportError(error); // and draw the others
    }
    await new Promise((resume) => setTimeout(resume));
  }
  main.ariaBusy = "false";
}

// A narrow figure with no neighbour takes the whole row.
function fillRows(section) {
  const visible = [...section.querySelectorAll("figure:not([hidden])")];
  let isRowOpen = false;
  visible.forEach((figure, at) => {
    const isNarrow = (other) => other && !other.classList.contains("wide");
    figure.classList.toggle("alone", isNarrow(figure) && !isRowOpen && !isNarrow(visible[at + 1]));
    isRowOpen = isNarrow(figure) && !isRowOpen;
  });
  section.querySelector(".nothing").hidden = visible.length > 0;
}

function show(changed) {
  changed.forEach(describe);
  document.querySelectorAll("section").forEach(fillRows);
  plotSoon(changed);
}

function showSegment(changed) {
  charts = { ...common, ...readCharts(segmentChoice.value) };
  for (const name of document.querySelectorAll(".segment-name")) {
    name.textContent = segmentChoice.selectedOptions[0].textContent;
  }
  show(changed);
}

// Figures that offer the same choice move together.
function choose(source, label) {
  const offers = (figure, label) => charts[figure.id]?.some((view) => view.label === label);
  const alike = figures.filter((figure) => offers(figure, label) && offers(figure, shown.get(source).label));
  for (const figure of alike) chosen.set(figure, label);
  show(alike);
}

function setPrinting(isPrinting) {
  document.body.classList.toggle("printing", isPrinting);
  for (const details of document.querySelectorAll("details")) details.open = isPrinting;
  figures.forEach(plot);
}

await loadPlotly();
showSegment(figures);
segmentChoice.onchange = () => showSegment(figures.filter((figure) => !common[figure.id]));
for (const figure of figures) {
  figure.querySelector("select").onchange = (event) => choose(figure, event.target.value);
}
addEventListener("resize", () => main.clientWidth !== drawnWidth && plotSoon(figures));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
