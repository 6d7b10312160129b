// Shows the scenes that a connection gives, and sends back what the player does, one action at a time.

import { agreesTo, passOnTextBeside, readInput } from "./controls.js";
import { patchChildren } from "./dom.js";
import { followInHistory } from "./history.js";
import { drawScene } from "./parts.js";

/** @import { Action, Scene } from "./scene.js" */
/**
 * @typedef {object} Connection The page's only way to the game's model.
 * @property {(action: Action) => Promise<Scene>} act Gives the scene after an action. It keeps trying until it has one.
 * @property {(show: (scene: Scene) => void, say: (words: string) => void) => Promise<void>} watch
 *   Calls `show` with the first scene and with any that comes unasked, and `say` with the state of the connection.
 *   If the game cannot start, it fails with the cause in a player's words.
 * @property {string} waitingWords What to say while an action is unanswered.
 * @property {URLSearchParams} prefilled What a form's fields hold at first, by their names.
 */

const NAME = document.title;
const PATIENCE_MS = 400; // before the page says that it is waiting
const DOUBLE_TAP_MS = 350;
const STEP_MS = 170; // of a count

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Connection} connection */
export function openPage(connection) {
  const main = byId("scene");
  /** @type {Scene | undefined} */
  let shown;
  let shownAt = 0;
  /** @type {Promise<void> | null} */
  let underWay = null;
  let skipsTheCount = false;
  let connectionWords = "";
  const noteInHistory = followInHistory(async (action) => {
    skipsTheCount = true;
    while (underWay) await underWay;
    send(action);
  });

  /** @param {Scene} scene @param {boolean} wasAskedFor */
  function show(scene, wasAskedFor = false) {
    const isAnotherScreen = scene.key !== shown?.key;
    if (isAnotherScreen) main.replaceChildren();
    patchChildren(main, drawScene(scene));
    document.title = scene.title === NAME ? NAME : `${scene.title} · ${NAME}`;
    const isNews = scene.announcement !== shown?.announcement;
    if (isNews || wasAskedFor) byId("announcement").textContent = scene.alert ? "" : scene.announcement;
    if (isAnotherScreen) {
      document.querySelector("dialog")?.close();
      scrollTo(0, 0);
      fillIn(main, connection.prefilled);
      if (shown) main.querySelector("h1")?.focus({ preventScroll: true });
    }
    if (scene.alert || isAnotherScreen) showError(scene.alert);
    if (wasAskedFor) main.querySelector(".floor > .main")?.scrollIntoView({ block: "nearest" });
    noteInHistory(scene, wasAskedFor);
    shown = scene;
    shownAt = performance.now();
    skipsTheCount = true;
  }

  /** Shows a scene after the steps that lead up to it. A tap or a key skips them. @param {Scene} scene */
  async function countUpTo(scene) {
    const before = shown;
    skipsTheCount = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const step of scene.lead_up) {
      if (skipsTheCount) break;
      patchChildren(main, drawScene(step));
      await pause(STEP_MS);
    }
    if (shown === before) show(scene, true); // or else a newer one has come meanwhile
  }

  /** @param {Action} action @param {Element} [sender] */
  async function send(action, sender) {
    if (underWay) return;
    main.setAttribute("aria-busy", "true");
    sender?.classList.add("waiting");
    await (underWay = carryOut(action));
    sender?.classList.remove("waiting");
    underWay = null;
    main.setAttribute("aria-busy", "false");
  }

  /** @param {Action} action */
  async function carryOut(action) {
    const pressedAt = performance.now();
    const before = shown;
    showError("");
    const patience = setTimeout(() => (byId("waiting").textContent = connection.waitingWords), PATIENCE_MS);
    const scene = await connection.act({ ...action, ms: Math.round(pressedAt - shownAt) }).catch(showError);
    clearTimeout(patience);
    byId("waiting").textContent = connectionWords;
    if (scene) await countUpTo(scene);
    // The second half of a double tap would spend a stake, or land on another screen.
    const guardMs = shown?.guards_taps || shown?.key !== before?.key ? DOUBLE_TAP_MS : 0;
    const guardLeft = pressedAt + guardMs - performance.now();
    if (guardLeft > 0) await pause(guardLeft);
  }

  main.addEventListener("click", async (event) => {
    skipsTheCount = true;
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button?.matches("[data-action]") && !underWay) {
      const action = actionOf(button);
      if (button.dataset.question && !(await agreesTo(button.dataset.question, button.dataset.answer ?? ""))) return;
      send(action, button);
    } else if (button?.matches(".pass-on")) {
      button.textContent = await passOnTextBeside(button);
      byId("announcement").textContent = button.textContent;
    }
  });
  main.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.matches("[data-action]")) {
      readInput(target).then((read) => send({ ...actionOf(target), ...read }), showError);
    }
  });
  main.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    send({ ...actionOf(form), ...Object.fromEntries(new FormData(form)) });
  });
  byId("close-alert").addEventListener("click", () => {
    showError("");
    main.querySelector("h1")?.focus();
  });
  addEventListener("keydown", (event) => pressKey(event, main));

  /** @param {string} words */
  function say(words) {
    connectionWords = words;
    if (!underWay) byId("waiting").textContent = words;
  }
  connection.watch(show, say).catch((error) => {
    say("");
    Object.assign(byId("start"), { textContent: error.message, className: "bad bold" });
  });
}

/** Shows an error above the page, or for "" takes it away. @param {unknown} error */
function showError(error) {
  const words = error instanceof Error ? error.message : String(error);
  byId("alert").textContent = words;
  byId("close-alert").hidden = !words;
  if (words) scrollTo(0, 0);
}

/** @param {Element} sender @returns {Action} */
function actionOf(sender) {
  return JSON.parse(sender.getAttribute("data-action") ?? "{}");
}

/** @param {HTMLElement} main @param {URLSearchParams} values */
function fillIn(main, values) {
  for (const input of main.querySelectorAll("form input")) {
    if (input instanceof HTMLInputElement) input.value = values.get(input.name) ?? input.value;
  }
}

/**
 * A digit pulls its machine, and Enter presses the main button unless another has the focus. Held, they count once.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} main
 */
function pressKey(event, main) {
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, dialog")) return;
  const shortcut = main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (event.repeat && !shortcut) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  const machines = main.querySelectorAll(".machine");
  /** @type {Element | null | undefined} */
  let pressed = shortcut;
  // The digit row pulls by its place, whatever the layout prints on it.
  const byItsPlace = event.shiftKey ? undefined : /^Digit(\d)$/.exec(event.code)?.[1];
  const digit = /^\d$/.exec(event.key)?.[0] ?? byItsPlace;
  if (digit && machines.length <= 10) {
    // 0 is the tenth. With more, 1 might be the start of 12.
    pressed = machines[(Number(digit) || 10) - 1];
  } else if (event.key === "Enter" && !target.matches("button:not([aria-disabled]), summary")) {
    pressed = main.querySelector("button.main[data-action]");
  }
  if (pressed instanceof HTMLElement) {
    event.preventDefault();
    pressed.click();
  }
}
