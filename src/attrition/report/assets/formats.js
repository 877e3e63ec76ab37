// Numbers and dates as a reader would write them.

const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
const SETTINGS = readJson("settings");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WORDS = ["text", "prose", "segment"];
const DATES = ["day", "week", "month", "quarter", "year", "period"];

// Cells are only ever set as text.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function numberFormat(digits, options = {}) {
  const fixed = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const format = new Intl.NumberFormat("en-US", { ...fixed, signDisplay: "negative", ...options });
  return (value) => format.format(value).replace("-", "−");
}

const [whole, hundredths] = [numberFormat(0), numberFormat(2)];
const signed = numberFormat(2, { signDisplay: "exceptZero" });
const wholePercent = numberFormat(0, { style: "percent" });
const withSign = (text) => text.replace(/^−?/, (minus) => minus + SETTINGS.sign);
const month = (iso) => `${MONTHS[iso.slice(5, 7) - 1]} ${iso.slice(0, 4)}`;
const day = (iso) => `${Number(iso.slice(8, 10))} ${month(iso)}`;
const FORMATS = {
  text: String,
  prose: String,
  segment: String,
  count: whole,
  tenths: numberFormat(1),
  ratio: numberFormat(3),
  signed,
  points: (value) => signed(100 * value),
  percent: numberFormat(1, { style: "percent" }),
  whole_percent: wholePercent,
  signed_percent: numberFormat(1, { style: "percent", signDisplay: "exceptZero" }),
  change: (value) => (value ? numberFormat(0, { style: "percent", signDisplay: "always" })(value) : "–"),
  // A chance is never rounded to a certainty.
  chance: (value) => (value > 0 && value < 0.005 ? "<1%" : value < 1 && value >= 0.995 ? ">99%" : wholePercent(value)),
  day,
  week: day,
  period: day,
  month,
  quarter: (iso) => `Q${Math.ceil(iso.slice(5, 7) / 3)} ${iso.slice(0, 4)}`,
  year: (iso) => iso.slice(0, 4),
};

// Amounts have decimals only where all those shown together are small.
function formatter(format, values) {
  if (FORMATS[format]) return FORMATS[format];
  const digits = values.some((value) => Math.abs(value) >= 100) ? whole : hundredths;
  return format === "money" ? (value) => withSign(digits(value)) : digits;
}
