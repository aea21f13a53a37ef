// A plan as a diagram, laid out like a factory's main bus: a box for each step, top to bottom, and a lane beside them for each good.
// Unlike a web of arrows, that keeps its text at full size on a phone, however many steps there are.
/* exported flowDiagram */
"use strict";

const MOST_STEPS = 80;
/** In pixels. A phone squeezes the lanes. */
const [LANE_WIDTH, LINE_HEIGHT, BOX_PADDING, BOX_GAP, BEND] = [22, 20, 5, 8, 7];

/** The steps nearest to the outputs, in the plan's order. @param {RatePlan} plan */
function nearestSteps({ steps, outputs }) {
  const [wanted, near] = [new Set(outputs.map(([id]) => id)), new Set()];
  // A set's loop also visits what is added meanwhile.
  for (const id of wanted) {
    /** @param {RateStep} step */
    const madeBy = (step) => step.makes.find((rate) => rate[0] === id)?.[1] ?? 0;
    const total = steps.reduce((sum, step) => sum + madeBy(step), 0);
    for (const step of steps.filter((each) => madeBy(each) > total / 10 && near.size < MOST_STEPS / 2)) {
      near.add(step);
      step.takes.forEach(([taken]) => wanted.add(taken));
    }
  }
  return steps.filter((step) => near.has(step));
}

/** Suppliers first. What comes from outside stands just above its first user, and an output just below its last maker. @param {RatePlan} plan @param {RateStep[]} steps */
function boxesOf(plan, steps) {
  /** @type {Box[]} */
  const boxes = steps.toReversed().map((step) => ({ ...step, kind: "step", title: recipeName(step.recipe), detail: machinesText(step) }));
  /** @param {Rate[]} rates @param {string} id */
  const amountOf = (rates, id) => rates.reduce((sum, rate) => sum + (rate[0] === id ? rate[1] : 0), 0);
  for (const rate of plan.outputs) {
    const lastMaker = boxes.findLastIndex((box) => amountOf(box.makes, rate[0]) > 0);
    boxes.splice(lastMaker + 1, 0, { kind: "output", takes: [rate], makes: [] });
  }
  const [taken, made] = [boxes.flatMap((box) => box.takes), boxes.flatMap((box) => box.makes)];
  for (const id of new Set(taken.map((rate) => rate[0]))) {
    const lacking = amountOf(taken, id) - amountOf(made, id);
    if (lacking <= amountOf(taken, id) * 1e-4) continue;
    const kind = amountOf(plan.inputs, id) > 0 ? "input" : "elsewhere";
    boxes.splice(boxes.findIndex((box) => amountOf(box.takes, id) > 0), 0, { kind, takes: [], makes: [[id, lacking]] });
  }
  return boxes;
}

/** Gives each good the innermost lane that is free for its whole run, the shortest runs first. @param {Map<string, Tap[]>} taps */
function lanesOf(taps) {
  const runs = [...taps].map(([id, all]) => ({ id, taps: all, top: all[0].y, bottom: all[all.length - 1].y, lane: 0 }));
  runs.sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  /** @type {(typeof runs)[]} */
  const lanes = [];
  for (const run of runs) {
    while (lanes[run.lane]?.some((other) => other.top <= run.bottom && run.top <= other.bottom)) run.lane++;
    (lanes[run.lane] ??= []).push(run);
  }
  return { runs, width: (lanes.length + 1) * LANE_WIDTH };
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, String(value)));
  return element;
}

/** @param {ReturnType<typeof lanesOf>["runs"][number]} run @param {number} width */
function laneShape({ id, taps, top, bottom, lane }, width) {
  const x = width - (lane + 1.5) * LANE_WIDTH;
  const ends = `M${width} ${top}H${x + BEND}q${-BEND} 0 ${-BEND} ${BEND}V${bottom - BEND}q0 ${BEND} ${BEND} ${BEND}H${width}`;
  const branches = taps.slice(1, -1).map(({ y, isTaken }) => `M${x} ${isTaken ? y - BEND : y + BEND}Q${x} ${y} ${x + BEND} ${y}H${width}`);
  const path = shape("path", { d: ends + branches.join(""), "data-good": id });
  path.style.setProperty("--hue", String(hueOf(id)));
  return path;
}

const BOX_NOTES = { step: "", input: "from outside", elsewhere: "from steps not shown", output: "delivered" };

/** One line of a box, where a lane meets it. @param {Rate} rate @param {string} kind @param {string} note */
function tapLine([id, perMinute], kind, note) {
  const item = placeOf("item", id);
  const line = el("div", { class: `tap ${kind}`, "data-good": id }, icon(item), el("b", "", figure(perMinute)), itemAnchor(item), note && el("small", "", note));
  line.title = `${figure(perMinute)} ${itemName(item)} a minute, ${note || kind}`;
  return styled(line, { hue: hueOf(id) });
}

/** @param {RatePlan} plan */
function flowDiagram(plan) {
  const steps = plan.steps.length > MOST_STEPS ? nearestSteps(plan) : plan.steps;
  const boxes = boxesOf(plan, steps);
  const isTakenAnywhere = new Set(boxes.flatMap((box) => box.takes.map(([id]) => id)));
  /** @type {Map<string, Tap[]>} */
  const taps = new Map();
  let y = 0;
  /** @param {Box} box @param {Rate} rate @param {boolean} isTaken */
  const tap = (box, rate, isTaken) => {
    const hasLane = isTakenAnywhere.has(rate[0]);
    if (hasLane) taps.set(rate[0], [...(taps.get(rate[0]) ?? []), { y: y + LINE_HEIGHT / 2, isTaken }]);
    y += LINE_HEIGHT;
    return tapLine(rate, isTaken ? "taken" : hasLane ? "made" : "spare", hasLane ? BOX_NOTES[box.kind] : "not used here");
  };
  const elements = boxes.map((box) => {
    const title = box.title && el("div", "what", el("bdi", "", box.title), el("small", "", box.detail));
    y += BOX_PADDING + (title ? 2 * LINE_HEIGHT : 0);
    const lines = [...box.takes.map((rate) => tap(box, rate, true)), ...box.makes.map((rate) => tap(box, rate, false))];
    y += BOX_PADDING + BOX_GAP;
    return el("li", `box ${box.kind}`, title, lines);
  });
  const { runs, width } = lanesOf(taps);
  const lanes = shape("svg", { viewBox: `0 0 ${width} ${y}`, width, height: y, preserveAspectRatio: "none", "aria-hidden": "true" });
  lanes.append(...runs.map((run) => laneShape(run, width)));
  const diagram = styled(el("div", "diagram", lanes, el("ol", "", elements)), { line: LINE_HEIGHT, padding: BOX_PADDING, gap: BOX_GAP });
  /** @param {Event} event */
  const highlight = ({ target }) => {
    const good = target instanceof Element ? target.closest("[data-good]")?.getAttribute("data-good") : null;
    diagram.querySelectorAll("[data-good]").forEach((each) => each.classList.toggle("lit", each.getAttribute("data-good") === good));
  };
  ["pointerover", "focusin"].forEach((type) => diagram.addEventListener(type, highlight));
  const part = steps.length < plan.steps.length && ` It shows the ${steps.length} main steps nearest to the outputs, and the table has all ${numeral(plan.steps.length)}.`;
  return el("section", "card panel flow", el("h2", "", "Flow in a minute"), el("p", "pool", "Each line carries one good. Point at a good to follow it.", part), diagram);
}
