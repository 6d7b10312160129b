// Draws the parts that take input, other than machines and buttons, and reads what was put into them.

import { drawButton, element, spans } from "./dom.js";

/** @import { Action, ChoiceList, FilePicker, Questionnaire, Shareable, Slider } from "./scene.js" */

/** @param {Questionnaire} form */
export function drawForm(form) {
  const fields = form.fields.map((field) => {
    const input = element("input", {
      name: field.name,
      maxlength: field.longest,
      inputmode: field.is_numeric ? "numeric" : "text",
      autocomplete: "off",
      required: true,
      value: field.value,
    });
    return element("label", {}, field.label, input);
  });
  const submit = element("button.button.main", { type: "submit" }, form.button.label);
  return element("form", { "data-action": JSON.stringify(form.button.action) }, ...fields, submit);
}

/** @param {ChoiceList} list */
export function drawChoices(list) {
  const items = list.choices.map((choice) => {
    const button = drawButton(choice.button);
    button.append(element("span.about", {}, ...spans(choice.about)));
    return element("li", {}, button, choice.beside && drawButton(choice.beside));
  });
  return element("ul.choices", {}, ...items);
}

/** @param {Shareable} shareable */
export function drawShareable(shareable) {
  const text = element("textarea", { readonly: true, rows: 4, "data-key": shareable.text }, shareable.text);
  const button = element("button.button.pass-on", { type: "button" }, "share" in navigator ? "Share" : "Copy");
  return element("div.shareable", {}, element("label", {}, shareable.label, text), button);
}

/** Shares or copies the text beside a button, and returns the button's new label. @param {Element} button */
export async function passOnTextBeside(button) {
  const text = /** @type {HTMLTextAreaElement} */ (button.parentElement?.querySelector("textarea"));
  try {
    await navigator.share({ text: text.value });
    return "Share";
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError") return "Share"; // the player closed the sheet
  }
  try {
    await navigator.clipboard.writeText(text.value);
    return "Copied";
  } catch {
    text.select(); // a page without https has neither a share sheet nor a clipboard
    return "Selected: now copy it";
  }
}

/**
 * Asks a question over the page, and tells whether the player pressed `answer`.
 * @param {string} question
 * @param {string} answer
 * @returns {Promise<boolean>}
 */
export function agreesTo(question, answer) {
  const no = element("button.button", { type: "button" }, "Cancel");
  const yes = element("button.button.main", { type: "button" }, answer);
  const contents = [element("p", {}, question), element("div.answers", {}, no, yes)];
  const dialog = /** @type {HTMLDialogElement} */ (element("dialog", { "aria-label": question }, ...contents));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    no.addEventListener("click", () => dialog.close());
    yes.addEventListener("click", () => {
      resolve(true);
      dialog.close();
    });
    dialog.addEventListener("close", () => {
      resolve(false);
      dialog.remove();
    });
  });
}

/** @param {FilePicker} picker */
export function drawFilePicker(picker) {
  const limit = { "data-most-bytes": picker.most_bytes, "data-too-large": picker.too_large };
  const input = element("input", { type: "file", "data-action": JSON.stringify(picker.action), ...limit });
  return element("label.button.picker", {}, picker.label, element("span.about.dim", {}, picker.about), input);
}

/** @param {Slider} slider */
export function drawSlider(slider) {
  const range = { type: "range", min: 0, max: slider.most, value: slider.at };
  const input = element("input", { ...range, "data-action": JSON.stringify(slider.action) });
  return element("label", {}, slider.label, input);
}

/**
 * Returns what a slider or a file picker adds to its action.
 * @param {HTMLInputElement} input
 * @returns {Promise<Action>}
 */
export async function readInput(input) {
  const file = input.files?.[0];
  if (!file) return { at: Number(input.value) };
  input.value = ""; // so that the same file can be picked again
  if (file.size > Number(input.dataset.mostBytes)) throw new Error(input.dataset.tooLarge);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
  return { name: file.name, content: String(reader.result).split(",")[1] ?? "" };
}
