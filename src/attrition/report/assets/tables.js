// Tables that can be searched, sorted, paged, downloaded and printed.

const PAGE_ROWS = { list: 10, search: 5, triangle: 24, plain: 12 };
const LENGTHS = [10, 25, 50, 100, 250, 1000];
const CELL_KINDS = { a: "Actual", p: "Part of a period", f: "Forecast" };
// Of a triangle's ages, no more fit across a sheet of paper.
const PRINTED_AGES = 13;

// A leading apostrophe keeps a spreadsheet from running users' text as a formula.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

function download(name, lines) {
  const text = lines.map((line) => line.map(csvCell).join(",") + "\r\n").join("");
  // The byte order mark tells Excel that this is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
}

function csvLines(table, columns, rows, context) {
  const inFile = (value, format) => (value === null || format !== "points" ? value : Number((100 * value).toFixed(5)));
  let lines = [columns.map(({ heading }) => heading), ...rows.map((row) => columns.map(({ at, format }) => inFile(row[at], format)))];
  if (table.kind === "triangle") {
    // One line for each cell, so that a forecast cannot pass for a fact.
    const cells = (row) => [...kindsOf(table, row)].map((kind, age) => [row[0], row[1], age, row[age + 2], CELL_KINDS[kind]]);
    lines = [["Joined", "Customers", "Age", "Value", "Kind"], ...rows.flatMap(cells).filter((cell) => cell[4])];
  }
  const hasMoney = columns.some(({ format }) => format === "money");
  const constants = Object.entries({ ...context.constants, Currency: hasMoney && SETTINGS.currency })
    .filter(([heading, value]) => value && !lines[0].includes(heading));
  return lines.map((line, at) => [...line, ...constants.map((pair) => pair[at ? 1 : 0])]);
}

function compareCells(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
}

const kindsOf = (table, row) => table.kinds[table.rows.indexOf(row)];

function shade(cell, value, kind, top) {
  const depth = Math.max(0, Math.min(1, value / top));
  if (kind === "a") cell.style.background = `rgba(49, 140, 206, ${0.05 + 0.65 * depth})`;
  if (kind === "f") cell.style.background = `rgba(240, 160, 40, ${0.08 + 0.5 * depth})`;
  if (kind === "p") cell.append("*");
  if (kind === "f") cell.append(element("span", { className: "unseen" }, " forecast"));
  cell.classList.add(`kind-${kind}`);
}

function shownColumns(table) {
  // A triangle has many columns, so it drops its decimals sooner.
  const amounts = table.kind === "triangle" ? [5 * table.top] : null;
  return table.columns.flatMap((column, at) => {
    const values = table.rows.map((row) => row[at]);
    if (values.every((value) => value === null)) return [];
    const isWords = [...WORDS, ...DATES].includes(column.format);
    const className = [isWords && "words", `as-${column.format}`, at >= PRINTED_AGES + 2 && "far"].filter(Boolean).join(" ");
    return [{ ...column, at, className, say: formatter(column.format, amounts ?? values) }];
  });
}

function bodyRow(table, columns, row) {
  const kinds = table.kind === "triangle" ? kindsOf(table, row) : "";
  const cells = columns.map(({ at, say, className, heading }, position) => {
    const text = row[at] === null ? (kinds ? "" : "–") : say(row[at]);
    const cell = element(position ? "td" : "th", position ? { className } : { className, scope: "row" }, text);
    if (row[at] === null || row[at] === "") cell.classList.add("empty");
    else if (kinds && at >= 2) shade(cell, row[at], kinds[at - 2], table.top);
    cell.dataset.heading = heading;
    return cell;
  });
  return element("tr", {}, ...cells);
}

// `context` has the figure's `name` and `title`, the chosen `segment`, the `constants` that a
// download carries, `print`, and the `state` that outlives a change of segment.
function drawTable(place, table, context) {
  const { state, title } = context;
  const kind = table.kind ?? "plain";
  const columns = shownColumns(table);
  const segmentAt = table.columns.findIndex(({ format }) => format === "segment");
  const all = table.rows.filter((row) => segmentAt < 0 || context.segment === null || row[segmentAt] === context.segment);
  const pageRows = PAGE_ROWS[kind];
  const tbody = element("tbody");
  const position = element("span", { role: "status" });
  let [rows, first, order, isPrinting] = [all, 0, null, false];
  state.length ??= kind === "list" ? 25 : Infinity;
  state.query ??= "";

  // A disabled button would drop the keyboard's focus, so these only say that they are.
  function pager(label, step) {
    const button = element("button", { ariaLabel: `${label} rows of: ${title}` }, label);
    button.onclick = () => button.getAttribute("aria-disabled") === "true" || showFrom(first + step);
    return button;
  }
  const [back, next] = [pager("Previous", -pageRows), pager("Next", pageRows)];

  function showFrom(row) {
    first = Math.max(0, row);
    const isAskedFor = kind === "search" ? state.query : kind !== "plain" || place.closest(".printed-alone, figure:has(.numbers[open])");
    const isWhole = isPrinting && isAskedFor;
    const page = isWhole ? rows : rows.slice(first, first + pageRows);
    tbody.replaceChildren(...page.map((row) => bodyRow(table, columns, row)));
    const from = isWhole ? 0 : first;
    position.textContent = rows.length > page.length ? `${from + 1} to ${from + page.length} of ${whole(rows.length)}` : "";
    if (!rows.length) position.textContent = state.query ? "No customer on this page matches." : "This page holds none for this segment.";
    back.hidden = next.hidden = rows.length <= pageRows;
    back.setAttribute("aria-disabled", first === 0);
    next.setAttribute("aria-disabled", first + pageRows >= rows.length);
  }

  function refresh() {
    const query = state.query.trim().toLowerCase();
    const id = (row) => String(row[0]).toLowerCase();
    rows = all.filter((row) => id(row).includes(query));
    if (query) rows.sort((a, b) => (id(b) === query) - (id(a) === query));
    if (order) rows.sort((a, b) => compareCells(a[order.at], b[order.at], order.direction));
    rows = rows.slice(0, state.length);
    showFrom(kind === "triangle" ? rows.length - pageRows : 0);
  }

  function sortBy(heading, { at, format }) {
    const direction = order?.at === at ? -order.direction : WORDS.includes(format) ? 1 : -1;
    order = { at, direction };
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
    refresh();
  }

  const headings = columns.map((column) => {
    const heading = element("th", { scope: "col", className: column.className });
    const sorter = element("button", { onclick: () => sortBy(heading, column) }, column.heading);
    // On paper a button is missing from the headings that repeat on later sheets.
    heading.append(...(kind === "triangle" ? [column.heading] : [sorter, element("span", { className: "on-paper" }, column.heading)]));
    return heading;
  });

  const tools = element("div", { className: "controls tools" });
  if (kind === "search") {
    const input = element("input", { type: "search", value: state.query });
    input.oninput = () => ((state.query = input.value), refresh());
    tools.append(element("label", {}, "Customer id ", input));
  }
  if (kind === "list" && all.length > LENGTHS[0]) {
    const options = LENGTHS.filter((length) => length < all.length).map((length) => new Option(`Top ${whole(length)}`, length));
    const select = element("select", { name: "length" }, ...options, new Option(`All ${whole(all.length)}`, Infinity));
    select.value = state.length < all.length ? state.length : Infinity;
    select.onchange = () => ((state.length = Number(select.value)), refresh());
    tools.append(element("label", {}, "Length of the list ", select));
  }
  const action = (label, onclick) => element("button", { ariaLabel: `${label}: ${title}`, onclick }, label);
  const controls = element("div", { className: "controls" }, position, back, next,
    action("Download CSV", () => download(context.name, csvLines(table, columns, rows, context))),
    action("Print", context.print));
  const grid = element("table", { className: kind }, element("thead", {}, element("tr", {}, ...headings)), tbody);
  const scroller = element("div", { className: "scroller", tabIndex: 0, role: "group", ariaLabel: `Table: ${title}` }, grid);
  const isCut = kind === "triangle" && table.columns.length > PRINTED_AGES + 2;
  const remarks = [
    table.rest && element("p", { className: "rest" }, table.rest),
    isCut && element("p", { className: "rest on-paper" }, `Ages past ${PRINTED_AGES - 1} are on the screen and in the download.`),
  ];
  place.replaceChildren(tools, scroller, ...remarks.filter(Boolean), controls);
  refresh();
  return (printing) => ((isPrinting = printing), showFrom(first));
}
