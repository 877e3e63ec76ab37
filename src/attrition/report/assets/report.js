// Shows every figure for the segment and measure in the address: #section?segment=…&measure=…

const main = document.querySelector("main");
const [segmentChoice, measureChoice] = ["segment", "measure"].map((id) => document.getElementById(id));
const figures = [...document.querySelectorAll("figure")];
const links = [...document.querySelectorAll("a[href^='#']")].map((link) => [link, link.hash]);
const common = readJson("common");
const readings = [];
const readingAt = (at) => (readings[at] ??= readJson(`reading-${at}`));
// For each figure: the `view` shown, its own `choice`, and the length and query of its table.
const states = new Map(figures.map((figure) => [figure, {}]));
let chosen = {};
let [waiting, isDrawing, drawnWidth] = [[], false, 0];

// What cannot be added over segments is shown for the largest that has it, and says so.
function viewsOf(figure) {
  if (common[figure.id]) return { views: common[figure.id], at: null };
  const offers = (views) => views?.some(({ measure }) => !measure || measure === chosen.measure);
  const own = readingAt(chosen.at).charts[figure.id];
  if (chosen.at === 0 && !offers(own)) {
    const at = SETTINGS.segments.findIndex((_, at) => at > 0 && offers(readingAt(at).charts[figure.id]));
    if (at > 0) return { views: readingAt(at).charts[figure.id], at };
    return { views: own ?? (SETTINGS.segments.length > 1 && readingAt(1).charts[figure.id]) ?? [], at: 0 };
  }
  return { views: own ?? [], at: chosen.at };
}

function offerOtherMeasures(figure, views, measures) {
  const others = views.filter(({ measure }) => measures.has(measure));
  const buttons = others.map(({ measure }) =>
    element("button", { onclick: () => (choose({ measure }), figure.focus()) }, measures.get(measure)));
  figure.querySelector(".caption").textContent = `This is not drawn for ${measures.get(chosen.measure)}. Change the measure to:`;
  figure.querySelector(".listing").replaceChildren(element("div", { className: "others" }, ...buttons));
  figure.hidden = !others.length;
}

function describe(figure) {
  const state = states.get(figure);
  const part = (name) => figure.querySelector(`.${name}`);
  const { views: found, at } = viewsOf(figure);
  const views = found || [];
  const measures = new Map(readingAt(chosen.at).measures);
  const isByMeasure = Boolean(views[0]?.measure);
  const view = isByMeasure
    ? views.find(({ measure }) => measure === chosen.measure)
    : (views.find(({ label }) => label === state.choice) ?? views[0]);
  Object.assign(state, { view, setPrinting: null });
  Plotly.purge(part("plot"));
  for (const name of ["plot", "levers", "listing", "showing"]) part(name).replaceChildren();
  const select = figure.querySelector("select");
  select.hidden = isByMeasure || views.length < 2;
  part("plot").hidden = part("numbers").hidden = !view?.figure;
  figure.hidden = false;
  if (!view) return offerOtherMeasures(figure, views, measures);

  const isAudit = Boolean(figure.closest("#audit"));
  const segment = isAudit ? null : SETTINGS.segments[at ?? chosen.at];
  const subject = isByMeasure ? measures.get(view.measure) : view.label;
  const asOf = isAudit ? SETTINGS.audit_as_of : SETTINGS.as_of;
  const scope = isAudit || SETTINGS.segments.length < 2 ? null : (segment ?? "Whole company");
  const isBorrowed = at !== null && at !== chosen.at;
  state.constants = { Segment: scope, Measure: isByMeasure && subject, "As of": asOf };
  state.segment = segment;
  select.replaceChildren(...views.map(({ label }) => new Option(label, label)));
  select.value = view.label;
  part("showing").append(...[subject, isBorrowed && `Only ${segment}`].filter(Boolean).map((text, at) =>
    element("span", { className: !select.hidden && at === 0 ? "tag on-paper" : "tag" }, text)));
  part("stamp").textContent = [scope, asOf && `As of ${day(asOf)}`].filter(Boolean).join(" · ");
  part("caption").textContent = view.caption + (isBorrowed ? " Choose a segment to see another." : "");
  part("plot").style.minHeight = view.figure ? `${view.figure.layout.height}px` : "";
  part("plot").ariaLabel = `Chart: ${part("title").textContent}. Its numbers are in the table below.`;
  if (view.levers) drawLevers(part("levers"), view, () => (plotSoon([figure]), tabulate(figure)));
  const segmentAt = view.table?.columns.findIndex(({ format }) => format === "segment") ?? -1;
  const isAbsent = segment !== null && segmentAt >= 0 && !view.table.rows.some((row) => row[segmentAt] === segment);
  figure.hidden = isAbsent && !view.table.rest && views.length < 2;
  tabulate(figure);
}

function tabulate(figure) {
  const state = states.get(figure);
  const { view, constants, segment } = state;
  const place = figure.querySelector(".listing");
  if (!view) return;
  if (view.figure && !figure.querySelector(".numbers").open) {
    state.setPrinting = null;
    return place.replaceChildren();
  }
  const title = figure.querySelector(".title").textContent;
  const context = { name: figure.id, title, state, constants, segment, print: () => printAlone(figure) };
  state.setPrinting = drawTable(place, view.table ?? tableOf(view.figure), context);
}

function plot(figure) {
  const { view } = states.get(figure);
  const place = figure.querySelector(".plot");
  if (view?.figure && !figure.closest("details:not([open])") && place.clientWidth) drawPlot(place, view.figure);
}

// One at a time and nearest first, so that the page answers while the rest are drawn.
async function plotSoon(changed) {
  const distance = (figure) => Math.abs(figure.getBoundingClientRect().top);
  waiting = [...new Set([...waiting, ...changed])].sort((a, b) => distance(a) - distance(b));
  drawnWidth = main.clientWidth;
  main.setAttribute("aria-busy", true);
  if (isDrawing) return;
  isDrawing = true;
  while (waiting.length) {
    try {
      plot(waiting.shift());
    } catch (error) {
      reportError(error); // and draw the others
    }
    await new Promise((resume) => setTimeout(resume));
  }
  isDrawing = false;
  main.setAttribute("aria-busy", false);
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
  const nothing = section.querySelector(".nothing");
  if (nothing) nothing.hidden = Boolean(visible.length || section.querySelector("[data-reading]:not([hidden]) p"));
}

function address() {
  const [place, query] = location.hash.slice(1).split("?");
  return { place, choices: new URLSearchParams(query) };
}

function choose(changes) {
  const { place, choices } = address();
  for (const [name, value] of Object.entries(changes)) value === null ? choices.delete(name) : choices.set(name, value);
  history.pushState(null, "", `#${place}${choices.size ? `?${choices}` : ""}`);
  // Sections above may change in height, and the reader should stay where they are.
  const anchor = [...document.querySelectorAll("section")].findLast((section) => section.getBoundingClientRect().top < innerHeight / 2);
  const top = anchor?.getBoundingClientRect().top;
  followChoices();
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

function followChoices() {
  const { choices } = address();
  const at = Math.max(0, SETTINGS.segments.indexOf(choices.get("segment")));
  const measures = new Map(readingAt(at).measures);
  const measure = measures.has(choices.get("measure")) ? choices.get("measure") : measures.keys().next().value;
  for (const [link, hash] of links) link.setAttribute("href", hash + (choices.size ? `?${choices}` : ""));
  const before = chosen;
  if (at === before.at && measure === before.measure) return;
  chosen = { at, measure };
  segmentChoice.selectedIndex = at;
  measureChoice.replaceChildren(...[...measures].map(([value, label]) => new Option(label, value)));
  measureChoice.value = measure;
  measureChoice.parentElement.hidden = measures.size < 2;
  for (const text of document.querySelectorAll("[data-reading]")) text.hidden = Number(text.dataset.reading) !== at;
  for (const name of document.querySelectorAll(".segment-name")) name.textContent = segmentChoice.options[at].textContent;
  const follows = (figure) => (at === before.at ? !states.get(figure).view || states.get(figure).view.measure : !figure.closest("#audit"));
  const changed = before.at === undefined ? figures : figures.filter(follows);
  const classes = figures.map((figure) => figure.className);
  changed.forEach(describe);
  document.querySelectorAll("section").forEach(fillRows);
  plotSoon(figures.filter((figure, at) => changed.includes(figure) || figure.className !== classes[at]));
}

function followAddress() {
  followChoices();
  const target = document.getElementById(address().place);
  if (!target) return;
  if (target.id === "analysts") target.querySelector("details").open = true;
  const place = target.hidden ? target.closest("section") : target;
  place.focus({ preventScroll: true });
  if (place.id === "overview") scrollTo(0, 0);
  else place.scrollIntoView();
}

function markPlace() {
  const here = [...document.querySelectorAll("section")].findLast((section) => section.getBoundingClientRect().top < innerHeight / 3);
  for (const [link, hash] of links.filter(([link]) => link.closest("nav"))) {
    const isHere = hash === `#${(here ?? document.querySelector("section"))?.id}`;
    if (isHere && link.getAttribute("aria-current") !== "true") link.parentElement.scrollLeft = link.offsetLeft - 60;
    link.setAttribute("aria-current", isHere);
  }
}

function printAlone(figure) {
  figure.classList.add("printed-alone");
  print();
}

// Plots are redrawn at the paper's width, and tables in full, before the browser lays out pages.
function setPrinting(isPrinting) {
  const alone = document.querySelector(".printed-alone");
  document.body.classList.toggle("printing", isPrinting);
  for (const figure of alone && isPrinting ? [alone] : figures) {
    states.get(figure).setPrinting?.(isPrinting);
    if (isPrinting) plot(figure);
  }
  if (isPrinting) return;
  alone?.classList.remove("printed-alone");
  plotSoon(alone ? [alone] : figures);
}

await loadPlotly();
followAddress();
markPlace();
segmentChoice.onchange = () => choose({ segment: SETTINGS.segments[segmentChoice.selectedIndex] });
measureChoice.onchange = () => choose({ measure: measureChoice.value });
for (const figure of figures) {
  figure.querySelector(".numbers").ontoggle = () => tabulate(figure);
  figure.querySelector(".heading select").onchange = (event) => {
    states.get(figure).choice = event.target.value;
    describe(figure);
    plotSoon([figure]);
  };
}
// A link to where the address already points fires no event of its own.
for (const [link] of links) link.addEventListener("click", () => link.hash === location.hash && followAddress());
document.querySelector("#analysts > details")?.addEventListener("toggle", () => plotSoon(figures.filter((figure) => figure.closest("#analysts"))));
addEventListener("hashchange", followAddress);
addEventListener("scroll", markPlace, { passive: true });
addEventListener("resize", () => main.clientWidth !== drawnWidth && plotSoon(figures));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
