// The studio's view. It touches only its element and its model, and knows no rule of Life.
import { makeCatalogue } from "./catalogue.js";
import { drawChart } from "./chart.js";
import { h } from "./dom.js";
import { drawField } from "./field.js";
import { listen, SHORTCUTS } from "./input.js";
import { makeLayout, showRules, showState } from "./layout.js";

const NOTICE_MS = 8000;

function setBusy(button, busy) {
  button.disabled = busy;
  button.setAttribute("aria-busy", busy);
}

function render({ model, el }) {
  const send = (command, values = {}) => model.send({ do: command, ...values });
  const view = { tool: "draw", frame: null, uploadLimit: 0 };
  const catalogue = makeCatalogue(send);
  const zoom = (steps) =>
    send("zoom", { x: ui.field.clientWidth / 2, y: ui.field.clientHeight / 2, steps });
  const nudgeSpeed = (steps) => {
    ui.speed.stepUp(steps);
    ui.speed.oninput();
  };
  let noticeTimer;
  let undrawn = 0;

  const actions = {
    play: () => send("play", { on: !view.frame?.playing }),
    step: () => send("step", { by: 1 }),
    back: () => send("step", { by: -1 }),
    reset: () => send("reset"),
    shuffle: () => send("shuffle", { side: ui.side.value, edge: ui.edge.value }),
    resize() {
      const { clientWidth: width, clientHeight: height } = ui.field;
      if (width && height) send("resize", { width, height });
    },
    faster: () => nudgeSpeed(1),
    slower: () => nudgeSpeed(-1),
    zoomIn: () => zoom(1),
    zoomOut: () => zoom(-1),
    fit: () => send("fit"),
    undo: () => send("undo", { redo: false }),
    redo: () => send("undo", { redo: true }),
    selectAll: () => send("select", { everything: true }),
    deselect: () => send("select", { everything: false }),
    cut: () => send("copy", { cut: true }),
    copy: () => send("copy", { cut: false }),
    drop: () => send("drop"),
    rotate: () => send("turn", { how: "rotate" }),
    mirror: () => send("turn", { how: "horizontal" }),
    flip: () => send("turn", { how: "vertical" }),
    clear: () => send("clear"),
    catalogue: catalogue.open,
    help: () => ui.help.showModal(),
    async paste() {
      send("paste", { text: (await navigator.clipboard?.readText().catch(() => "")) ?? "" });
      ui.field.focus();
    },
    identify() {
      ui.report.textContent = "Working it out...";
      send("identify");
    },
    download(extension) {
      setBusy(ui.downloads[extension], true);
      send("download", { extension });
    },
    upload(source) {
      const [file] = source.files;
      if (!file) return;
      const reader = new FileReader();
      reader.onload = () =>
        send("open_file", { name: file.name, data: reader.result.split(",")[1] ?? "" });
      reader.onerror = () => actions.say(`${file.name} cannot be read. Is it a folder?`);
      if (file.size <= view.uploadLimit) reader.readAsDataURL(file);
      else
        actions.say(
          `${file.name} is over the limit of ${view.uploadLimit >> 20} MiB. Open it with: life studio FILE`,
        );
      ui.file.value = "";
    },
    choose(tool) {
      view.tool = ui.field.dataset.tool = tool;
      for (const [name, each] of Object.entries(ui.tools))
        each.setAttribute("aria-pressed", name === tool);
    },
    say(text) {
      ui.alert.textContent = text;
      ui.alert.hidden = !text;
      ui.alert.scrollIntoView({ block: "nearest" });
      clearTimeout(noticeTimer);
      noticeTimer = setTimeout(() => text && actions.say(""), NOTICE_MS + 40 * text.length);
    },
  };
  const ui = makeLayout(send, actions, SHORTCUTS);
  for (const tool of Object.keys(ui.tools)) actions[tool] = () => actions.choose(tool);

  const handlers = {
    connected() {
      ui.lost.hidden = true;
      for (const each of Object.values(ui.downloads)) setBusy(each, false);
      send("hello");
      actions.resize();
      send("frame");
    },
    disconnected() {
      ui.lost.hidden = false;
    },
    hello(message, bytes) {
      view.uploadLimit = message.uploadLimit;
      view.frame = null;
      ui.speed.max = message.speeds - 1;
      showRules(ui, message.rules);
      catalogue.fill(message.patterns, bytes);
    },
    frame(frame, bytes) {
      // The next frame is made while this one waits to be drawn, but never more than that one.
      const early = undrawn++ === 0;
      if (early) send("frame");
      requestAnimationFrame(() => {
        if (--undrawn > 0) return; // a later one is here already
        if (!early) send("frame");
        drawField(ui.field, frame, bytes);
        drawChart(ui.chart, frame.chart);
        showState(ui, frame, view.frame);
        view.frame = frame;
      });
    },
    error({ text, about }) {
      if (ui.report.textContent.endsWith("...")) ui.report.textContent = "";
      if (about in ui.downloads) setBusy(ui.downloads[about], false);
      if (view.frame) showState(ui, view.frame, null); // the controls go back to what is true
      actions.say(text);
    },
    notice: ({ text }) => actions.say(text),
    report({ text }) {
      ui.report.textContent = text;
    },
    clipboard({ text }) {
      navigator.clipboard
        ?.writeText(text)
        .catch(() => actions.say("The browser kept the clipboard shut, but Paste will work here."));
    },
    download({ name }, bytes) {
      const asked = ui.downloads[name.split(".").pop()];
      if (!asked.disabled) return; // another view of the same widget asked for it
      setBusy(asked, false);
      const href = URL.createObjectURL(new Blob([bytes]));
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    },
  };
  const receive = (message, [data] = []) => {
    handlers[message.kind]?.(
      message,
      data && new Uint8Array(data.buffer ?? data, data.byteOffset, data.byteLength),
    );
  };

  const stop = new AbortController();
  const observer = new ResizeObserver(actions.resize);
  ui.root.append(catalogue.element);
  catalogue.element.onclose = () => ui.field.focus({ preventScroll: true });
  el.append(ui.root);
  actions.choose("draw");
  listen(ui, send, actions, view, stop.signal);
  model.on("msg:custom", receive);
  observer.observe(ui.field);
  handlers.connected();

  return () => {
    stop.abort();
    observer.disconnect();
    model.off("msg:custom", receive);
    ui.root.remove();
  };
}

export default { render };
