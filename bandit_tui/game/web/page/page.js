// Shows the scenes that a connection gives, and sends back what the player does, one action at a time.

import { copyTextBeside, readInput } from "./controls.js";
import { patchChildren } from "./dom.js";
import { drawScene } from "./parts.js";

/** @import { Action, Connection, Scene } from "./scene.js" */

const PATIENCE_MS = 400; // before the page says that it is waiting
const DOUBLE_TAP_MS = 350;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Connection} connection */
export function openPage(connection) {
  const main = byId("scene");
  /** @type {Scene | undefined} */
  let shown;
  let shownAt = 0;
  let isBusy = false;
  let connectionWords = "";

  /** @param {Scene} scene */
  function show(scene) {
    const isAnotherScreen = scene.key !== shown?.key;
    if (isAnotherScreen) main.replaceChildren();
    patchChildren(main, drawScene(scene));
    document.title = scene.title;
    byId("alert").textContent = scene.alert;
    byId("announcement").textContent = scene.alert ? "" : scene.announcement;
    if (isAnotherScreen) {
      scrollTo(0, 0);
      fillIn(main, connection.prefilled);
      if (shown) main.querySelector("h1")?.focus({ preventScroll: true });
    }
    shown = scene;
    shownAt = performance.now();
  }

  /** @param {boolean} busy */
  function setBusy(busy) {
    isBusy = busy;
    main.setAttribute("aria-busy", String(busy));
  }

  /** @param {Action} action */
  async function send(action) {
    if (isBusy) return;
    const pressedAt = performance.now();
    const before = shown;
    setBusy(true);
    byId("alert").textContent = "";
    const patience = setTimeout(() => (byId("waiting").textContent = connection.waitingWords), PATIENCE_MS);
    try {
      show(await connection.act({ ...action, ms: Math.round(pressedAt - shownAt) }));
    } catch (error) {
      showError(error);
    }
    clearTimeout(patience);
    byId("waiting").textContent = connectionWords;
    // The second half of a double tap would spend a stake, or land on another screen.
    const guardMs = shown?.guards_taps || shown?.key !== before?.key ? DOUBLE_TAP_MS : 0;
    const guardLeft = pressedAt + guardMs - performance.now();
    if (guardLeft > 0) await new Promise((resolve) => setTimeout(resolve, guardLeft));
    setBusy(false);
  }

  main.addEventListener("click", async (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button?.matches("[data-action]")) {
      send(actionOf(button));
    } else if (button?.matches(".copy")) {
      button.textContent = (await copyTextBeside(button)) ? "Copied" : "Selected: now copy it";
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
  addEventListener("keydown", (event) => pressKey(event, main));
  connection.watch(show, (words) => {
    connectionWords = words;
    if (!isBusy) byId("waiting").textContent = words;
  });
}

/** @param {unknown} error */
function showError(error) {
  byId("alert").textContent = error instanceof Error ? error.message : String(error);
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
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea")) return;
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
