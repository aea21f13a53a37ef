// The page that plans a factory.
/* exported ratesPage, machinesText */
"use strict";

const TABLE_ROWS = 60;

/** @param {RateStep} step */
function machinesText({ machine, machines }) {
  return machine === null ? "by hand" : `${figure(machines)} × ${machineName(guide.machines[placeOf("machine", machine)])}`;
}

/** @param {Rate} rate @param {boolean} isDrawn Power is usually thought of by the second. */
function rateRow([id, perMinute], isDrawn) {
  const item = placeOf("item", id);
  return listRow(icon(item), [el("b", "amount", figure(perMinute)), " "], itemAnchor(item), isDrawn && `${figure(perMinute / 60)} a second`);
}

/** Each kind of machine, counting a whole one for each recipe that needs a part of one. @param {RateStep[]} steps */
function machinesPanel(steps) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { machine, machines } of steps) {
    if (machine !== null) counts.set(machine, (counts.get(machine) ?? 0) + Math.max(1, Math.ceil(machines - 1e-6)));
  }
  /** @param {[string, number]} entry */
  const row = ([id, count]) => {
    const machine = guide.machines[placeOf("machine", id)];
    const link = el("a", { href: linkTo({ machine: id }) }, el("bdi", "", machineName(machine)));
    return listRow(machineIcon(machine), [el("b", "amount", figure(count)), " "], link);
  };
  return counts.size > 0 && panel("machines", "Machines to build", [...counts].sort((a, b) => b[1] - a[1]), row, 12);
}

/** What a step is run for: the product that the reader chose it for, if any. @param {RateStep} step */
function productOf(step) {
  return readGoal().forced.find(([recipe]) => recipe === step.recipe)?.[1] ?? step.product ?? step.makes[0][0];
}

/** @param {RateStep} step @param {string} product @param {() => void} solve */
function recipeSwitch({ recipe }, product, solve) {
  const item = placeOf("item", product);
  const ids = new Set([recipe, ...recipesMaking(item).map((each) => guide.recipes[each][0])]);
  /** @param {string} value */
  const choose = (value) => {
    const { forced, supplied } = withoutChoiceFor(product);
    if (value === "forbid") changeGoal({ forced, forbidden: [...readGoal().forbidden, recipe] });
    else if (value === "supply") changeGoal({ forced, supplied: [...supplied, product] });
    else changeGoal({ forced: [...forced, [value, product]], supplied });
    solve();
  };
  /** @type {[string, string][]} */
  const options = [...ids].map((id) => [id, recipeName(id)]);
  options.push(["forbid", "(Do without this recipe)"], ["supply", "(Bring it in from outside)"]);
  return menu({ id: `recipe-${item}`, "aria-label": `Recipe for ${itemName(item)}` }, options, recipe, choose);
}

/** @param {RateStep[]} steps @param {() => void} solve */
function stepsTable(steps, solve) {
  /** @param {string} kind @param {Child[]} content */
  const cell = (kind, ...content) => el("span", { class: kind, role: "cell" }, content);
  /** @param {RateStep} step */
  const row = (step) => {
    const product = productOf(step);
    const [item, made] = [placeOf("item", product), step.makes.find(([id]) => id === product)?.[1] ?? 0];
    return el(
      "li",
      { role: "row", "data-recipe": step.recipe },
      cell("row product", icon(item), el("span", "label", el("b", "", figure(made)), " ", itemAnchor(item))),
      cell("switch", recipeSwitch(step, product, solve)),
      cell("crafts", figure(step.perMinute)),
      cell("busy", machinesText(step)),
    );
  };
  const titles = ["Made in a minute", "Recipe", "Crafts", "Machines"].map((title) => el("span", { role: "columnheader" }, title));
  const table = el("ul", { role: "table", "aria-label": "Recipes" }, el("li", { role: "row", class: "titles" }, titles));
  return el("section", "card panel table", el("h2", "", counted(steps.length, "recipe")), growing(table, steps, TABLE_ROWS, row));
}

/** @param {RatePlan} plan @param {() => void} solve */
function planView(plan, solve) {
  /** @param {string} kind @param {string} title @param {Rate[]} rates */
  const ratesPanel = (kind, title, rates) => {
    const largestFirst = rates.toSorted((a, b) => b[1] - a[1]);
    return rates.length > 0 && panel(kind, title, largestFirst, (rate) => rateRow(rate, plan.draws.includes(rate)), 12);
  };
  const totals = [
    ratesPanel("materials", "Raw inputs in a minute", [...plan.inputs, ...plan.extracted]),
    machinesPanel(plan.steps),
    ratesPanel("draws", "Power and fuel in a minute", [...plan.draws, ...plan.fuel]),
    ratesPanel("leftovers", "Surplus in a minute", plan.surplus),
  ];
  return [el("div", "summary", totals), plan.steps.length > 0 && [flowDiagram(plan), stepsTable(plan.steps, solve)]];
}

/** @returns {Page} */
function ratesPage() {
  const [choices, result] = [el("ul", "chips choices"), el("div", "plan")];
  const solve = () => {
    const goal = readGoal();
    fill(choices, choicesList(solve));
    if (goal.wants.length === 0) showAtOnce(result, el("p", "empty", "Add an output, and this page works out the cheapest factory that makes it."));
    else if (goal.wants.some(([, rate]) => !(rate > 0))) showAtOnce(result, el("p", "empty", "Give each output a number above 0, such as 1500 or 1.5."));
    else showAnswer(result, { rates: goal }, (/** @type {RatePlan} */ plan) => planView(plan, solve));
  };
  const hint = el("p", "facts", "The address of this page holds the whole plan, so you can share it.");
  return { title: "Plan a factory", content: [el("div", "title", el("div", "", heading("Plan a factory"), hint)), wantsEditor(solve), choices, result] };
}
