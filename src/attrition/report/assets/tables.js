// Sortable tables. Cells are only ever set as text.

const PAGE_ROWS = 15;

function numberFormat(digits, options = {}) {
  const fixed = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const format = new Intl.NumberFormat("en-US", { ...fixed, ...options });
  return (value) => format.format(value).replace("-", "−");
}

const signed = numberFormat(2, { signDisplay: "exceptZero" });
const FORMATS = {
  text: String,
  unbroken: String,
  number: String,
  count: numberFormat(0),
  amount: numberFormat(2),
  percent: numberFormat(1, { style: "percent" }),
  signed_percent: numberFormat(1, { style: "percent", signDisplay: "exceptZero" }),
  points: (value) => signed(100 * value),
};

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A leading apostrophe keeps a spreadsheet from running users' text as a formula.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

function downloadCsv({ columns, constants, download }, rows) {
  const header = [...Object.keys(constants), ...columns.map((column) => column.name)];
  const lines = [header, ...rows.map((row) => [...Object.values(constants), ...row])];
  const text = lines.map((line) => line.map(csvCell).join(",") + "\r\n").join("");
  // The byte order mark tells Excel that this is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download }).click();
}

function compareCells(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
}

function drawTable(body, table) {
  const rows = [...table.rows];
  const columns = table.columns
    .map((column, at) => ({ ...column, at, className: column.format === "text" ? "words" : "" }))
    .filter(({ at }) => rows.some((row) => row[at] !== null));
  const tbody = element("tbody");
  const position = element("span");
  const back = element("button", { onclick: () => showFrom(first - PAGE_ROWS) }, "Previous");
  const next = element("button", { onclick: () => showFrom(first + PAGE_ROWS) }, "Next");
  let first = 0;

  function cell(row, { at, format, className }) {
    const text = row[at] === null ? "–" : FORMATS[format](row[at]);
    return element("td", { className }, text);
  }

  function showFrom(row) {
    first = row;
    const page = rows.slice(first, first + PAGE_ROWS);
    tbody.replaceChildren(...page.map((row) => element("tr", {}, ...columns.map((c) => cell(row, c)))));
    position.textContent = `${first + 1} to ${first + page.length} of ${FORMATS.count(rows.length)}`;
    back.disabled = first === 0;
    next.disabled = first + PAGE_ROWS >= rows.length;
  }

  function sortBy(heading, { at, format }) {
    const order = heading.ariaSort ?? (format === "text" ? "descending" : "ascending");
    const direction = order === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = direction === 1 ? "ascending" : "descending";
    rows.sort((a, b) => compareCells(a[at], b[at], direction));
    showFrom(0);
  }

  const headings = columns.map((column) => {
    const heading = element("th", { scope: "col", className: column.className });
    heading.append(element("button", { onclick: () => sortBy(heading, column) }, column.heading));
    return heading;
  });
  const head = element("thead", {}, element("tr", {}, ...headings));
  const controls = element("div", { className: "controls" });
  if (rows.length > PAGE_ROWS) controls.append(position, back, next);
  if (table.download) {
    controls.append(element("button", { onclick: () => downloadCsv(table, rows) }, "Download CSV"));
  }
  const scroller = element("div", { className: "scroller" }, element("table", {}, head, tbody));
  body.replaceChildren(scroller, controls);
  showFrom(0);
}
