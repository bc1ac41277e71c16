// The catalogue: a card for each pattern, to open or to stamp.
import { button, dialog, h, labelled } from "./dom.js";
import { paintShades } from "./field.js";

export function makeCatalogue(send) {
  const cards = h("div.cards");
  const search = h("input", { type: "search", placeholder: "gun, period 3, loaf..." });
  const nothing = h("p", { hidden: true }, "Nothing matches. Try a shorter word.");
  const element = dialog("Catalogue", labelled("Search", search), cards, nothing);
  const plain = (text) => text.toLowerCase().replace(/[\s_'-]/g, "");

  search.oninput = () => {
    for (const card of cards.children)
      card.hidden = !card.dataset.words.includes(plain(search.value));
    nothing.hidden = [...cards.children].some((card) => !card.hidden);
  };

  function card([name, group, description, rows, columns], shades) {
    const thumbnail = h("canvas", { "aria-hidden": "true" });
    paintShades(thumbnail, shades, rows, columns);
    thumbnail.style.padding = `${Math.max(4, 30 - 3 * Math.max(rows, columns))}px`;
    const actions = Object.entries({ Open: "open_named", Stamp: "stamp" }).map(
      ([label, command]) => {
        const action = button(label, () => {
          element.close();
          send(command, { name });
        });
        action.setAttribute("aria-label", `${label} ${name}`);
        return action;
      },
    );
    const text = h(
      "div",
      {},
      h("h3", {}, name),
      h("p", {}, description),
      h("div.row", {}, ...actions),
    );
    return h("article", { "data-words": plain(name + group + description) }, thumbnail, text);
  }

  function fill(patterns, pixels) {
    let offset = 0;
    cards.replaceChildren(
      ...patterns.map((pattern) => {
        const start = offset;
        offset += pattern[3] * pattern[4];
        return card(pattern, pixels.subarray(start, offset));
      }),
    );
  }

  function open() {
    element.showModal();
    search.focus();
  }

  return { element, fill, open };
}
