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
    return element("li", {}, button);
  });
  return element("ul.choices", {}, ...items);
}

/** @param {Shareable} shareable */
export function drawShareable(shareable) {
  const text = element("textarea", { readonly: true, rows: 4, "data-key": shareable.text }, shareable.text);
  const button = element("button.button.copy", { type: "button" }, "Copy");
  return element("div.shareable", {}, element("label", {}, shareable.label, text), button);
}

/** Copies the text beside a button, and tells whether that worked. If not, the text is left selected. @param {Element} button */
export async function copyTextBeside(button) {
  const text = /** @type {HTMLTextAreaElement} */ (button.parentElement?.querySelector("textarea"));
  try {
    await navigator.clipboard.writeText(text.value);
    return true;
  } catch {
    text.select(); // a page without https has no clipboard
    return false;
  }
}

/** @param {FilePicker} picker */
export function drawFilePicker(picker) {
  const limit = { "data-most-bytes": picker.most_bytes, "data-too-large": picker.too_large };
  const input = element("input", { type: "file", "data-action": JSON.stringify(picker.action), ...limit });
  return element("label", {}, picker.label, input);
}

/** @param {Slider} slider */
export function drawSlider(slider) {
  const range = { type: "range", min: 0, max: slider.most, value: slider.at };
  return element(
    "label",
    {},
    slider.label,
    element("input", { ...range, "data-action": JSON.stringify(slider.action) }),
  );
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
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { name: file.name, content: String(reader.result).split(",")[1] ?? "" };
}
