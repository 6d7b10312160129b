// Draws a scene and its parts.

import { drawChoices, drawFilePicker, drawForm, drawShareable, drawSlider } from "./controls.js";
import { drawButton, element, spans } from "./dom.js";
import { drawMachines, drawStakes } from "./machines.js";

/** @import { Cell, Grid, Part, Plot, Scene, Tick } from "./scene.js" */

/** @param {Scene} scene */
export function drawScene(scene) {
  const hasMachines = scene.parts.some((part) => part.kind === "MachineRow");
  const header = element(
    "header",
    {},
    element("h1", { tabindex: -1 }, scene.title),
    scene.menu ? drawButton(scene.menu) : element("p.player", {}, scene.player),
    scene.status.length > 0 && element("p.status", {}, ...spans(scene.status)),
    scene.progress !== null &&
      element("progress", { value: scene.progress, "aria-label": "Progress through the tables" }),
  );
  return element(
    "main",
    {},
    element(hasMachines ? "div.lead.board" : "div.lead", {}, header, ...scene.parts.map(drawPart)),
    scene.panels.length > 0 && element("div.panels", {}, ...scene.panels.map(drawPart)),
    scene.buttons.length > 0 && element("div.buttons", {}, ...scene.buttons.map(drawButton)),
  );
}

/** @param {Part} part @returns {Element} */
function drawPart(part) {
  switch (part.kind) {
    case "Prose":
      return element("div.prose", {}, ...part.paragraphs.map((line) => element("p", {}, ...spans(line))));
    case "StakeRow":
      return drawStakes(part);
    case "MachineRow":
      return drawMachines(part);
    case "Grid":
      return drawGrid(part);
    case "Plot":
      return drawPlot(part);
    case "Fold": {
      const summary = element("summary", {}, element("span", {}, ...spans(part.summary)));
      return element("details", {}, summary, ...part.parts.map(drawPart));
    }
    case "Section":
      return element("section", {}, element("h2", {}, part.heading), ...part.parts.map(drawPart));
    case "Questionnaire":
      return drawForm(part);
    case "ChoiceList":
      return drawChoices(part);
    case "Shareable":
      return drawShareable(part);
    case "FilePicker":
      return drawFilePicker(part);
    case "Slider":
      return drawSlider(part);
  }
}

/** @param {Grid} grid */
function drawGrid(grid) {
  const columns = grid.rows[0]?.length ?? 0;
  const headings = Array.from({ length: columns }, (_, place) => {
    const heading = grid.headings[place];
    return heading ? element("th", { scope: "col" }, heading) : element("td");
  });
  const rows = grid.rows.map((cells) => element("tr", {}, ...cells.map(drawCell)));
  const table = element(
    "table",
    {},
    element("caption", {}, ...spans(grid.caption)),
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows),
  );
  // Where a table is wider than the screen, the keyboard must be able to scroll it.
  const label = grid.caption.map((span) => span.text).join("");
  return element("div.table", { tabindex: 0, role: "group", "aria-label": label }, table);
}

/** @param {Cell} cell @param {number} column */
function drawCell(cell, column) {
  const content = Array.isArray(cell) ? spans(cell) : [drawButton(cell)];
  return column === 0 ? element("th", { scope: "row" }, ...content) : element("td", {}, ...content);
}

/** The curves stretch with the screen, so their labels are HTML, which keeps its size. @param {Plot} plot */
function drawPlot(plot) {
  const curves = plot.traces.map((trace) => {
    const points = trace.points.map(([x, y]) => `${x},${1 - y}`).join(" ");
    return element(`polyline.${trace.stroke} ${trace.style}`, { points });
  });
  const marks = plot.marks.map((x) => element("polyline.mark", { points: `${x},0 ${x},1` }));
  const lanes = plot.lanes.flatMap(({ name, cells }) => [
    element("span.lane-name", {}, name),
    element("div.lane", {}, ...spans(cells)),
  ]);
  const ticks = (/** @type {string} */ name, /** @type {Tick[]} */ all) =>
    element(`div.${name}`, {}, ...all.map((tick) => element("span", { "--at": tick.at }, tick.label)));
  const widestLabel = Math.max(plot.lanes.length > 0 ? 4 : 1, ...plot.y_ticks.map((tick) => tick.label.length));
  const legend = plot.traces.map((trace) => element(`li.${trace.stroke} ${trace.style}`, {}, trace.label));
  return element(
    "figure",
    {},
    element("figcaption", {}, element("p.bold", {}, plot.title), element("ul.legend", {}, ...legend)),
    element(
      plot.zoom > 1 ? "div.chart.draws-back" : "div.chart",
      { "aria-hidden": true, "--label": `${widestLabel}ch`, "--zoom": plot.zoom },
      ticks("y-ticks", plot.y_ticks),
      element("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, ...marks, ...curves.reverse()),
      ...lanes,
      ticks("x-ticks", plot.x_ticks),
      element("p.x-label", {}, plot.x_label),
    ),
    plot.gloss && element("p.dim", {}, plot.gloss),
  );
}
