// The controls, and how a frame's state shows in them.
import { button, dialog, h, icon, iconButton, labelled } from "./dom.js";

const STARTS = ["random", "r-pentomino", "glider", "lwss", "mwss", "hwss", "empty"];
const EDGES = {
  dead: "dead",
  alive: "alive",
  periodic: "periodic",
  infinite: "none: infinite plane",
};
const TOOLS = {
  draw: ["Draw", "D"],
  erase: ["Erase", "E"],
  pan: ["Pan", "M"],
  select: ["Select", "S"],
};

const option = (value, text = value) => h("option", { value }, text);
const row = (...children) => h("div.row", {}, ...children);
const section = (title, ...children) => h("section", {}, h("h2", {}, title), ...children);

export function makeLayout(send, actions, shortcuts) {
  const setup = () =>
    send("setup", { start: ui.start.value, side: ui.side.value, edge: ui.edge.value });
  const toggle = (command) =>
    h("input", {
      type: "checkbox",
      onchange: (event) => send(command, { on: event.target.checked }),
    });
  const setRule = (event) => send("set_rule", { text: event.target.value });
  const ui = {
    field: h("canvas.field", { tabIndex: 0, role: "img", "aria-label": "The cells" }),
    chart: h("canvas.chart", { role: "img", "aria-label": "Chart of the recent populations" }),
    play: h("button.play", { type: "button", title: "Space", onclick: actions.play }),
    speed: h("input", {
      type: "range",
      min: 0,
      oninput: () => send("speed", { index: Number(ui.speed.value) }),
    }),
    pace: h("span.pace"),
    undo: iconButton("undo", "Undo", "Ctrl+Z", actions.undo),
    redo: iconButton("redo", "Redo", "Ctrl+Y", actions.redo),
    start: h(
      "select",
      { onchange: setup },
      option("", "these cells"),
      ...STARTS.map((name) => option(name)),
    ),
    side: h("input", { value: "50", title: "N, or WIDTHxHEIGHT", onchange: setup }),
    edge: h(
      "select",
      { onchange: setup },
      ...Object.entries(EDGES).map((entry) => option(...entry)),
    ),
    rule: h("input", { spellcheck: false, onchange: setRule }),
    preset: h("select", { onchange: setRule }),
    target: h("input", { placeholder: "1000, 1e9, 2^40", title: "Such as 1000, 1e9 or 2^40" }),
    follow: toggle("follow"),
    marks: toggle("mark"),
    legend: h("p.legend", {}, h("i.born"), "will be born", h("i.dying"), "will die"),
    file: h("input", { type: "file", hidden: true, onchange: () => actions.upload(ui.file) }),
    generation: h("output", { "aria-label": "Generation", "aria-live": "off" }),
    population: h("output", { "aria-label": "Population", "aria-live": "off" }),
    zoom: h("span.zoom"),
    hint: h("p.hint"),
    name: h("strong"),
    comments: h("p.comments"),
    report: h("pre.report", { role: "status" }),
    alert: h("button.alert", {
      role: "alert",
      hidden: true,
      title: "Dismiss",
      onclick: () => actions.say(""),
    }),
    lost: h(
      "p.alert",
      { role: "alert", hidden: true },
      "The connection to lifeboard is lost. Trying again... If you have started it anew, open its new address.",
    ),
    tools: Object.fromEntries(
      Object.entries(TOOLS).map(([tool, [label, key]]) => [
        tool,
        iconButton(tool, label, key, () => actions.choose(tool)),
      ]),
    ),
    downloads: Object.fromEntries(
      ["rle", "mc", "png", "gif"].map((extension) => [
        extension,
        button(`.${extension}`, () => actions.download(extension)),
      ]),
    ),
    help: dialog(
      "Keys",
      h(
        "dl",
        {},
        ...shortcuts.flatMap(([keys, what]) => [
          h("dt", {}, h("kbd", {}, keys)),
          h("dd", {}, what),
        ]),
      ),
    ),
  };
  const goTo = (event) => {
    event.preventDefault();
    send("go_to", { text: ui.target.value });
  };
  const figure = (title, output) => h("div", {}, h("span", {}, title), output);

  ui.root = h(
    "div.studio",
    { "data-lm-suppress-shortcuts": "true" },
    h(
      "div.bar",
      {},
      h("h1", {}, "lifeboard"),
      row(
        iconButton("reset", "Reset", "Home", actions.reset),
        iconButton("back", "Step back", "Left", actions.back),
        ui.play,
        iconButton("forward", "Step", "Right", actions.step),
      ),
      row(labelled("Speed", ui.speed), ui.pace),
      h(
        "div.row.end",
        {},
        button("Catalogue", actions.catalogue, "C"),
        button("Open file", () => ui.file.click()),
        button("Help", actions.help, "?"),
      ),
    ),
    h(
      "div.main",
      {},
      h(
        "div.stage",
        {},
        h(
          "div.tools",
          {},
          row(...Object.values(ui.tools)),
          row(ui.undo, ui.redo),
          h(
            "div.row.end",
            {},
            iconButton("minus", "Zoom out", "-", actions.zoomOut),
            ui.zoom,
            iconButton("plus", "Zoom in", "+", actions.zoomIn),
            button("Fit", actions.fit, "F"),
            h("label.check", {}, ui.follow, "Follow"),
          ),
        ),
        h("div.frame", {}, ui.field, h("div.alerts", {}, ui.lost, ui.alert)),
        ui.hint,
      ),
      h(
        "div.side",
        {},
        h(
          "section",
          {},
          h(
            "div.figures",
            {},
            figure("Generation", ui.generation),
            figure("Population", ui.population),
          ),
          ui.chart,
          h("form.row", { onsubmit: goTo }, labelled("Go to", ui.target), h("button", {}, "Go")),
        ),
        section(
          "World",
          h(
            "div.grid",
            {},
            row(
              labelled("Start", ui.start),
              iconButton("dice", "New random cells", "N", actions.shuffle),
            ),
            labelled("Size", ui.side),
            labelled("Edge", ui.edge),
            labelled("Rule", ui.rule),
            labelled("Named rule", ui.preset),
          ),
        ),
        section(
          "Learn",
          h("label.check", {}, ui.marks, "Mark the cells about to change"),
          ui.legend,
          ui.name,
          ui.comments,
          row(button("Identify", actions.identify, "I")),
          ui.report,
        ),
        section(
          "Edit the selection",
          h(
            "div.buttons",
            {},
            ...["Cut", "Copy", "Paste", "Rotate", "Mirror", "Flip", "Clear"].map((label) =>
              button(label, actions[label.toLowerCase()]),
            ),
          ),
        ),
        section("Download", h("div.buttons", {}, ...Object.values(ui.downloads))),
      ),
    ),
    ui.file,
    ui.help,
  );
  ui.target.setAttribute("aria-label", "Go to generation");
  return ui;
}

export function showRules(ui, rules) {
  const other = Object.assign(option("", "other"), { disabled: true });
  ui.preset.replaceChildren(other, ...rules.map(([name, rule]) => option(rule, name)));
}

export function showState(ui, frame, before) {
  const changed = (key) => frame[key] !== before?.[key];
  const texts = { ...frame, comments: frame.comments.join("\n") };
  for (const key of ["generation", "population", "hint", "zoom", "pace", "name", "comments"]) {
    if (ui[key].textContent !== texts[key]) ui[key].textContent = texts[key];
  }
  ui.undo.disabled = !frame.canUndo;
  ui.redo.disabled = !frame.canRedo;
  ui.legend.hidden = !frame.marking;
  // What the user may be typing in is left alone, unless its value has really changed.
  if (changed("playing"))
    ui.play.replaceChildren(
      icon(frame.playing ? "pause" : "play"),
      frame.playing ? "Pause" : "Play",
    );
  if (changed("speed")) ui.speed.value = frame.speed;
  if (changed("following")) ui.follow.checked = frame.following;
  if (changed("marking")) ui.marks.checked = frame.marking;
  if (changed("start")) ui.start.value = frame.start;
  if (changed("edge")) ui.edge.value = frame.edge;
  if (changed("side") && frame.side) ui.side.value = frame.side;
  if (before && changed("edits")) ui.report.textContent = "";
  if (changed("rule")) {
    ui.rule.value = frame.rule;
    ui.preset.value = [...ui.preset.options].some(({ value }) => value === frame.rule)
      ? frame.rule
      : "";
  }
}
