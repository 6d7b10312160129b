// Draws both players' pins and figures on a machine, the labels beside the machines, and the key under them.

import { element, spans } from "./dom.js";

/** @import { Pin, PinBoard } from "./scene.js" */

/** @param {number} height */
const onTheScale = (height) => Math.min(Math.max(height, 0), 1);

/** @param {PinBoard} board @param {number} machine */
export function drawPins({ comparison, labels }, machine) {
  const truth = comparison.true_means[machine];
  /** @param {(pin: Pin, side: string) => Element} draw */
  const forBoth = (draw) => comparison.players.map(({ pins, side }) => draw(/** @type {Pin} */ (pins[machine]), side));
  const bars = forBoth((pin, side) => element(`span.pulls.${side}`, { "--share": pin.bar }, pin.pulls));
  /** @param {(pin: Pin, side: string) => Element} draw */
  const row = (draw) => element("span.figures", {}, ...forBoth(draw));
  return element(
    `span.comparison ${comparison.points_up ? "up" : "down"}`,
    { "aria-hidden": true },
    element(
      "span.pins",
      {},
      ...forBoth(drawPin),
      comparison.level !== null && element("span.level", { "--at": comparison.level }),
      truth ? element("span.truth", { "--at": truth.height }) : null,
    ),
    row((pin, side) => element(`span.${side}`, {}, pin.average)),
    labels.index && row((pin, side) => element(`span.${side} ${pin.pick && "picked"}`, {}, pin.index)),
    element("span.bars", {}, ...bars),
    truth ? element(`span.true-mean.gold ${truth.gap ? "" : "picked"}`, {}, truth.mean) : null,
  );
}

/** An untried machine's stem fills the scale. @param {Pin} pin @param {string} side */
function drawPin({ head, foot, pick }, side) {
  const runsOff = foot !== null && foot !== onTheScale(foot);
  const end = onTheScale(foot ?? head ?? 0);
  const start = head ?? (runsOff ? 1 - end : end);
  return element(
    `span.pin.${side} ${head === null ? "untried" : ""} ${runsOff ? "runs-off" : ""} ${pick && "chosen"}`,
    { "--head": start, "--foot": end },
    element("span.stem"),
    element("span.foot", { hidden: foot === null }),
    element("span.head", { hidden: head === null }),
  );
}

/** @param {PinBoard} board */
export function drawLabels({ comparison, labels, coin }) {
  const ticks = comparison.ticks.map((tick) => element("span", { "--at": tick.at }, tick.label));
  const rows = [labels.average, labels.index].filter(Boolean);
  return element(
    "div.labels",
    { "aria-hidden": true, "--players": comparison.players.length },
    ...comparison.players.map((player) => element(`span.name.${player.side}`, {}, player.name)),
    element("span.of-coins", {}, coin && element("span.coin.lit"), coin),
    element("span.pins.y-ticks", {}, element("div.title", {}, labels.axis.join("\n")), ...ticks),
    ...rows.map((label) => element("span.row-label", {}, label)),
    element("span.row-label.of-pulls", {}, labels.pulls),
    comparison.true_means.length > 0 && element("span.true-mean.gold", {}, "true"),
  );
}

/** Draws the flag over the machine that the rival pulls next. @param {PinBoard} board */
export function drawFlag({ comparison }) {
  const rival = comparison.players.at(-1);
  const machine = rival?.pins.findIndex((pin) => pin.pick === "next") ?? -1;
  const isLast = machine + 1 === rival?.pins.length;
  const flag = { "aria-hidden": true, "--machine": machine + 1, hidden: machine < 0 };
  return element(isLast ? "span.next.last" : "span.next", flag, `${rival?.name} next`);
}

/** Draws the reason for the rival's next pull, and the key to the pins. @param {PinBoard} board */
export function drawExplanation({ comparison, labels, legend, values, reasons, welcome }) {
  const parts = Object.entries(legend).map(([part, meaning]) => element(`li.of-the-${part}`, {}, meaning));
  const level = comparison.level !== null && element("li.of-the-level.rival", {}, labels.level.join(" "));
  return element(
    "div.explanation",
    {},
    welcome.length === 0 && element("ul.key", {}, ...parts, level, values && element("li", {}, values)),
    reasons.length > 0 && element("div.reasons", {}, ...reasons.map((line) => element("p", {}, ...spans(line)))),
  );
}
