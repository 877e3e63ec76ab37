// The levers of a plan. Each step of churn is a row of plan__responses; the others multiply it.

// Percentage changes. They stay as they are when the segment or the measure changes.
const plan = { churn: 0, acquisition: 0, price: 0 };

function planned({ responses, has_price }) {
  const [forecast, fromNew] = responses[plan.churn] ?? responses[0];
  const price = has_price ? 1 + plan.price / 100 : 1;
  return forecast.map((value, at) => (value + (plan.acquisition / 100) * fromNew[at]) * price);
}

function planSentence({ levers, figure }) {
  const counted = (values) => (levers.is_level ? values.at(-1) : values.reduce((sum, value) => sum + value));
  const [before, after] = [counted(levers.responses[0][0]), counted(planned(levers))];
  // As elsewhere on the page, an estimate gets three figures.
  const say = (value) => formatter(figure.layout.yaxis.cells, [before])(Number(value.toPrecision(3)));
  if (after === before) return `${levers.subject}: ${say(before)} as things stand.`;
  const share = before > 0 ? ` (${FORMATS.signed_percent(after / before - 1)})` : "";
  return `${levers.subject}: ${say(after)}, which is ${say(Math.abs(after - before))} ${after > before ? "more" : "less"} than the forecast${share}.`;
}

// Sets the view's second line to the plan, and calls `redraw` whenever a lever moves.
function drawLevers(place, view, redraw) {
  const { responses, has_price } = view.levers;
  const result = element("p", { className: "result", role: "status" });
  const sliders = [
    ["churn", "Rate of leaving", { min: -50, max: 50, step: 10 }, Object.keys(responses).length > 1],
    ["acquisition", "New customers", { min: -100, max: 100, step: 5 }, responses[0][1].some(Boolean)],
    ["price", "Prices", { min: -30, max: 30, step: 1 }, has_price],
  ].map(([name, label, range, isUsable]) => ({
    name,
    label,
    input: element("input", { type: "range", name, ...range, disabled: !isUsable }),
    shown: element("strong", { ariaHidden: "true" }),
  }));

  function update() {
    for (const { name, input, shown } of sliders) {
      input.value = input.disabled ? 0 : plan[name];
      shown.textContent = input.disabled ? "does not apply" : plan[name] ? FORMATS.change(plan[name] / 100) : "no change";
      input.setAttribute("aria-valuetext", shown.textContent);
    }
    view.figure.data[1].y = planned(view.levers);
    result.textContent = planSentence(view);
  }

  function move(changes) {
    Object.assign(plan, changes);
    update();
    redraw();
  }

  for (const { name, input } of sliders) input.oninput = () => move({ [name]: Number(input.value) });
  const reset = element("button", { onclick: () => move({ churn: 0, acquisition: 0, price: 0 }) }, "Reset");
  const labels = sliders.map(({ label, input, shown }) => element("label", {}, `${label} `, shown, input));
  place.replaceChildren(element("div", { className: "sliders" }, ...labels, reset), result);
  update();
}
