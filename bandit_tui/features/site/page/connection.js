// Connects the page to the game's Python, which runs in a worker of this very browser.

import { openPage } from "./page.js";

/** @import { Action, Scene } from "./scene.js" */
/** @import { Answer } from "./worker.js" */

const NOT_KEPT =
  "This browser refuses to store your games, so they are lost when you close or reload this page. " +
  "Download a finished game to keep it.";
const NOT_LOADED = "The game could not be loaded. Check your connection, and reload the page.";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const otherTabs = new BroadcastChannel("bandit-tui");
/** @type {((answer: Answer) => void)[]} The worker answers in the order in which it is asked. */
const waiting = [];

worker.addEventListener("message", ({ data }) => waiting.shift()?.(data));
worker.addEventListener("error", () => waiting.shift()?.({ error: NOT_LOADED }));

/** @param {Action} action @returns {Promise<Scene>} */
async function act(action) {
  /** @type {Answer} */
  const answer = await new Promise((resolve) => {
    waiting.push(resolve);
    worker.postMessage(action);
  });
  if ("error" in answer) throw new Error(answer.error);
  const { scene, bookmark, link, changed, download } = answer.reply;
  const fragment = link ? `#${link}` : "";
  history.replaceState(bookmark, "", link === null ? location.href : location.pathname + fragment);
  if (Object.keys(changed).length > 0) otherTabs.postMessage("stored");
  if (download) save(download.name, download.text);
  if (!answer.isKept) scene.parts.unshift({ kind: "Prose", paragraphs: [[{ text: NOT_KEPT, style: "bad" }]] });
  return scene;
}

/** @param {string} name @param {string} text */
function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

/** @param {(scene: Scene) => void} show @param {(words: string) => void} say */
async function watch(show, say) {
  const address = new URL(".", location.href).href;
  try {
    show(await act({ do: "Arrive", address, link: location.hash, bookmark: history.state }));
  } catch (error) {
    say(NOT_LOADED);
    throw error;
  }
  otherTabs.addEventListener("message", async () => show(await act({ do: "LookAgain" })));
  // Only now, so that it takes its files from the browser's cache. A page without https has no service worker.
  navigator.serviceWorker?.register(`${address}service-worker.js`).catch(() => {});
}

addEventListener("hashchange", () => location.reload());
openPage({ act, watch, prefilled: new URLSearchParams(), waitingWords: "Working that out…" });
