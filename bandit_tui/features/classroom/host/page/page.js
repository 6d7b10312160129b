// Joins the room, and then hands the window to textual-serve's terminal.
"use strict";

const openTerminal = window.onload; // textual.js would open it at once
window.onload = null;
history.replaceState(null, "", location.pathname); // it would also take orders from the address

const CELL = { width: 0.61, height: 1.34 }; // in font sizes, rounded up
const LEAST = { columns: 62, rows: 21 };
const USUAL = { columns: 82, rows: 25 };
const ROOMY = { columns: 122, rows: 37 };
const MOST = { columns: 150, rows: 50 };
const FIRST_CODE_WITH_A_REASON = 4000;
const MOST_MACHINE_KEYS = 10;
const OTHER_KEYS = { Finish: "f", Review: "e", Page: "\t", Help: "?", Back: "\x1b" };
const MOUSE_MOVED = '["stdin","\\u001b[<35;';

const find = (selector) => document.querySelector(selector);
const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
let socket = null;

// textual.js keeps its socket to itself, and the page needs it too.
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    socket = this;
    this.addEventListener("message", () => tell(""), { once: true });
    this.addEventListener("close", closed);
  }

  send(message) {
    if (this.readyState === this.OPEN && !message.startsWith(MOUSE_MOVED)) super.send(message);
  }
};

// A browser that imitates a phone counts a canvas's pixels wrongly, and the terminal would draw too large.
window.ResizeObserver = class extends ResizeObserver {
  observe(element, options) {
    if (String(options?.box) !== "device-pixel-content-box") super.observe(element, options);
  }
};

function tell(text, offerToGoOn = false) {
  find("#notice").hidden = !text;
  find("#notice p").textContent = text;
  find("#notice button").hidden = !offerToGoOn;
}

async function machinesOfMySeat() {
  const answer = await fetch("seat");
  return (await answer.json()).machines;
}

async function closed(event) {
  if (event.code >= FIRST_CODE_WITH_A_REASON) return tell(event.reason, true);
  tell("Connecting again. Your game is kept.");
  for (;;) {
    await pause(1 + 2 * Math.random()); // a whole class may be waiting
    try {
      await machinesOfMySeat();
      return location.reload();
    } catch {
      // The host is not back yet.
    }
  }
}

async function join(event) {
  event.preventDefault();
  const form = event.target;
  form.querySelector("button").disabled = true;
  try {
    const answer = await fetch("join", { method: "POST", body: JSON.stringify(Object.fromEntries(new FormData(form))) });
    if (!answer.ok) find("#refusal").textContent = await answer.text();
    else if (!(await start())) find("#refusal").textContent = "This page needs a cookie, to keep your seat.";
  } catch {
    find("#refusal").textContent = "The host does not answer.";
  }
  form.querySelector("button").disabled = false;
}

function press(key) {
  const isASlip = key === OTHER_KEYS.Finish && !confirm("Play all remaining rounds on the selected machine?");
  if (!isASlip) socket.send(JSON.stringify(["stdin", key]));
}

function addKeys(keys, className) {
  const row = Object.assign(document.createElement("div"), { className });
  for (const [label, key] of keys) {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.addEventListener("click", () => press(key));
    row.append(button);
  }
  find("#pad").append(row);
}

function fontSizeFor(screen) {
  const { clientWidth, clientHeight } = find("#room");
  return Math.min(clientWidth / screen.columns / CELL.width, clientHeight / screen.rows / CELL.height);
}

// The larger layouts are for windows in which their letters can still be read.
function bestFontSize() {
  if (fontSizeFor(ROOMY) >= 14) return Math.floor(fontSizeFor(ROOMY));
  if (fontSizeFor(USUAL) >= 12) return Math.floor(fontSizeFor(USUAL));
  return Math.floor(fontSizeFor(LEAST));
}

async function play(machines) {
  find("#join").hidden = true;
  find("main").hidden = false;
  tell("Taking your seat…");
  if (machines <= MOST_MACHINE_KEYS) {
    addKeys(Array.from({ length: machines }, (_, i) => [i + 1, String((i + 1) % 10)]), "machines");
  }
  addKeys(Object.entries(OTHER_KEYS), "other");
  await document.fonts.load('16px "Roboto Mono"');

  const terminal = find("#terminal");
  const fontSize = bestFontSize();
  terminal.dataset.fontSize = fontSize;
  terminal.dataset.sessionWebsocketUrl = new URL("play", location).href.replace("http", "ws");
  terminal.style.maxWidth = `${MOST.columns * CELL.width * fontSize}px`;
  terminal.style.maxHeight = `${MOST.rows * CELL.height * fontSize}px`;
  openTerminal();
  terminal.querySelector("textarea").inputMode = "none"; // a phone's keyboard would cover the game
  terminal.querySelector("textarea").focus();

  // The terminal's font is fixed once it is open.
  let resizing;
  addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => {
      const noLongerFits = fontSizeFor(LEAST) < fontSize || bestFontSize() > 1.3 * fontSize;
      if (noLongerFits && socket.readyState === socket.OPEN) location.reload();
    }, 500);
  });
}

async function start() {
  const machines = await machinesOfMySeat();
  find("#join").hidden = Boolean(machines);
  if (machines) await play(machines);
  else find("#join input").focus();
  return machines;
}

find("#join").addEventListener("submit", join);
find("#notice button").addEventListener("click", () => location.reload());
start();
