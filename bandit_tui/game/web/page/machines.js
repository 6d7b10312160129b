// Draws the stakes, and the machines as large buttons.

import { drawButton, element, sending, spans, unseen } from "./dom.js";
import { drawExplanation, drawFlag, drawLabels, drawPins } from "./pins.js";

/** @import { Belief, MachineFace, MachineRow, PinBoard, StakeRow } from "./scene.js" */

const MOST_IN_A_ROW = 6;
const PASSING_SYMBOLS = [..."♠♦7$♦♠7"];
/** @type {Record<string, string>} */
const SYMBOL_NAMES = { 7: "seven", $: "dollar", "♦": "diamond", "♠": "spade" };
const STAKE_STATES = { past: ", played", now: ", this move", coming: "" };

/** @param {StakeRow} row */
export function drawStakes(row) {
  const chips = row.chips.map((chip) => element(`li.${chip.state}`, {}, chip.text, unseen(STAKE_STATES[chip.state])));
  return element("div.stakes", {}, element("span.dim", {}, row.label), element("ol", {}, ...chips));
}

/** @param {MachineRow} row */
export function drawMachines(row) {
  const question = row.question.length > 0 && element("p", {}, ...spans(row.question));
  const prompt = element("div.prompt", {}, question);
  const onward = row.button && drawButton(row.button);
  if (row.pins) {
    const { pins } = row;
    const columns = row.faces.map((face, place) => drawColumn(face, pins, place));
    const counts = pins.comparison.players.flatMap((player) => player.pins.map((pin) => pin.pulls));
    const machines = element(
      "div.columns",
      { "--count": row.faces.length, "--digits": Math.max(...counts.map((count) => count.length)) },
      drawFlag(pins),
      drawLabels(pins),
      ...columns,
    );
    const rules = pins.welcome.map((line) => element("p", {}, ...spans(line)));
    const welcome = rules.length > 0 && element("div.welcome.prose", {}, ...rules);
    const floor = [prompt, machines, welcome, drawExplanation(pins), onward];
    return element("div.floor.compared", { "data-key": "machines" }, ...floor);
  }
  const size = row.faces.length > MOST_IN_A_ROW ? "many" : "few";
  const machines = element(`div.machines.${size}`, { "--count": row.faces.length }, ...row.faces.map(drawMachine));
  return element("div.floor", { "data-key": "machines" }, prompt, machines, onward);
}

/** @param {MachineFace} face @param {(Element | null)[]} contents */
function drawAsButton(face, ...contents) {
  return element(
    `button.machine ${face.spin && "latest"} ${face.spin === "on" ? "counting" : ""} ${face.is_win ? "win" : ""}`,
    { ...sending(face.action), "data-number": face.number },
    ...contents,
  );
}

/** @param {MachineFace} face */
function drawNumberAndReels(face) {
  const reels = [...face.reels].map((symbol) => drawReel(symbol, face));
  return [
    element("span.number", {}, unseen("Machine "), String(face.number), unseen(": ")),
    element("span.reels", { "aria-hidden": true, "data-key": face.spin }, ...reels),
  ];
}

/** @param {MachineFace} face */
function drawMachine(face) {
  const outcomes = face.outcomes.map((outcome) => element("span", {}, outcome, unseen(", ")));
  const facts = element(
    "span.facts",
    {},
    face.record ? element("span.bold", {}, face.record, unseen(". ")) : element("span.outcomes", {}, ...outcomes),
    face.truth && element("span.gold", {}, face.truth, unseen(". ")),
    element("span.outcome", { "data-key": face.spin }, face.outcome, face.outcome && unseen(". ")),
  );
  return drawAsButton(face, ...drawNumberAndReels(face), facts, face.belief && drawBelief(face.belief));
}

/** Draws a machine that carries pins. @param {MachineFace} face @param {PinBoard} board @param {number} place */
function drawColumn(face, board, place) {
  const coins = face.coins.map((isLit) => element(isLit ? "span.coin.lit" : "span.coin"));
  const cabinet = element("span.cabinet", {}, ...drawNumberAndReels(face), element("span.coins", {}, ...coins));
  const lever = face.action && element("span.pull", { "aria-hidden": true }, "Pull");
  const inWords = unseen([face.record, face.truth].filter(Boolean).join(". "));
  return drawAsButton(face, cabinet, inWords, drawPins(board, place), lever);
}

/** A reel is a strip of symbols, which slides until its first is in view. @param {string} symbol @param {MachineFace} face */
function drawReel(symbol, face) {
  const symbols = face.spin ? [symbol, ...PASSING_SYMBOLS] : [symbol];
  const strip = symbols.map((each) => element(`span.symbol.${SYMBOL_NAMES[each]}`));
  return element("span.reel", {}, element(face.spin ? "span.strip.spinning" : "span.strip", {}, ...strip));
}

/** @param {Belief} belief */
function drawBelief(belief) {
  const points = belief.heights.map((height, place) => `${place / (belief.heights.length - 1)},${1 - height}`);
  const hill = (/** @type {string} */ name) =>
    element(
      `svg.${name}`,
      { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      element("polygon", { points: `0,1 ${points.join(" ")} 1,1` }),
    );
  const picture = { "aria-hidden": true, "--low": belief.low, "--high": belief.high };
  return element(
    "span.belief",
    {},
    element("span.range", {}, belief.words),
    element("span.hills", picture, hill("possible"), hill("probable")),
    element("span.scale", { "aria-hidden": true }, ...belief.scale.map((label) => element("span", {}, label))),
  );
}
