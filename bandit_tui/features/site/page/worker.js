// Runs the game's Python off the page's thread, one action at a time.

import { startPython } from "./python.js";
import { withRecords } from "./storage.js";

/** @import { Action, Scene } from "./scene.js" */
/**
 * @typedef {{scene: Scene, bookmark: Action | null, link: string | null, changed: Record<string, string>, download: {name: string, text: string} | null}} Reply
 * @typedef {{reply: Reply, isKept: boolean} | {error: string}} Answer
 */

const starting = startPython().then((python) => python.runPython("import site_start; site_start.visit"));
let queue = Promise.resolve();
let waiting = 0; // actions that have not been begun

/** @param {Action} action */
async function answer(action) {
  waiting -= 1;
  let visit;
  try {
    const started = (visit = await starting);
    postMessage(await withRecords((records) => JSON.parse(started.answer(JSON.stringify({ action, records })))));
  } catch (error) {
    console.error(error);
    postMessage({ error: "Something went wrong. Your earlier moves are kept, so reload the page." });
    return;
  }
  // A pause between two pieces of work lets the next action in.
  while (waiting === 0 && visit.use_spare_time()) await new Promise((resolve) => setTimeout(resolve));
}

addEventListener("message", ({ data }) => {
  waiting += 1;
  queue = queue.then(() => answer(data)).catch(console.error);
});
