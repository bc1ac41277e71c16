// The ways to read a file or a paste that does not say enough, each with its picture.
import { dialog, h } from "./dom.js";
import { paintShades } from "./field.js";

const SHADES = { ".": 0, o: 127, O: 255 };

export function makeChoices(send) {
  const cause = h("p.doubts");
  const cards = h("div.readings");
  const element = dialog("How is it meant?", cause, cards);
  const latest = {}; // the last message of each kind that brings a pattern

  function note(command, values) {
    if (command === "open_file" || command === "paste") latest[command] = values;
  }

  function card(about, [rows, result, options, words]) {
    const picture = h("canvas", { "aria-hidden": "true" });
    const shades = Uint8Array.from(rows.join(""), (symbol) => SHADES[symbol]);
    paintShades(picture, shades, rows.length, rows[0].length);
    const onclick = () => {
      element.close();
      send(about, { ...latest[about], reading: JSON.stringify(options) });
    };
    const text = h("span", {}, h("b", {}, result), words);
    return h("button", { type: "button", onclick }, picture, text);
  }

  function ask({ text, about, choices }) {
    cause.textContent = `${text}.`;
    cards.replaceChildren(...choices.map((choice) => card(about, choice)));
    element.showModal();
  }

  return { element, note, ask };
}
