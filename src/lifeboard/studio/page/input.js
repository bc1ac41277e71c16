// Mouse, touch, keys and dropped files, as messages.

// The keys as the help shows them, what they do, and the action for each `event.key`.
export const SHORTCUTS = [
  ["Space", "Play, or pause", { " ": "play" }],
  ["Right, Left", "One generation forwards, or back", { arrowright: "step", arrowleft: "back" }],
  ["Up, Down", "Faster, or slower", { arrowup: "faster", arrowdown: "slower" }],
  ["Home", "Back to the cells as they were last set", { home: "reset" }],
  ["N", "New random cells", { n: "shuffle" }],
  ["D, E, M, S", "Draw, erase, pan, or select", { d: "draw", e: "erase", m: "pan", s: "select" }],
  [
    "+, -, wheel",
    "Zoom; or pinch with two fingers",
    { "+": "zoomIn", "=": "zoomIn", "-": "zoomOut" },
  ],
  ["Right drag", "Pan, with any tool; or drag with two fingers", {}],
  ["F", "Fit everything in", { f: "fit" }],
  ["Ctrl+A, Esc", "Select all, or nothing", { "ctrl+a": "selectAll", escape: "deselect" }],
  ["Ctrl+X, C, V", "Cut, copy and paste, as RLE", { "ctrl+x": "cut", "ctrl+c": "copy" }],
  ["Enter", "Put down what was pasted", { enter: "drop" }],
  [
    "R, X, Y",
    "Rotate, mirror, or flip the selection, or else all",
    { r: "rotate", x: "mirror", y: "flip" },
  ],
  ["Delete", "Clear the selection, or else all", { delete: "clear", backspace: "clear" }],
  ["Ctrl+Z, Y", "Undo, or redo", { "ctrl+z": "undo", "ctrl+y": "redo", "ctrl+shift+z": "redo" }],
  ["C, I, ?", "Catalogue, identify, or this help", { c: "catalogue", i: "identify", "?": "help" }],
];
const KEYS = Object.assign({}, ...SHORTCUTS.map((shortcut) => shortcut[2]));
const WHEEL_NOTCH = 60;
const PINCH_NOTCH = 1.3;

export function listen(ui, send, actions, view, signal) {
  const on = (target, type, listener) =>
    target.addEventListener(type, listener, { signal, passive: false });
  const typing = ({ target }) =>
    Boolean(target.closest?.("input:not([type=checkbox]), select, dialog"));
  const ours = (event) =>
    !typing(event) &&
    (ui.root.contains(document.activeElement) || ui.root.parentNode === document.body);

  on(document, "keydown", (event) => {
    const control = event.ctrlKey || event.metaKey;
    const key = `${control ? "ctrl+" : ""}${control && event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
    const presses = event.target.matches?.("button, input") && [" ", "enter"].includes(key);
    const copiesText = key === "ctrl+c" && String(getSelection());
    if (!KEYS[key] || !ours(event) || event.altKey || presses || copiesText) return;
    event.preventDefault();
    actions[KEYS[key]]();
  });
  on(document, "paste", (event) => {
    if (ours(event)) send("paste", { text: event.clipboardData.getData("text") });
  });
  // A control that was worked with the pointer hands the keys back, so that Space plays.
  let pointing = false;
  const handBack = (controls) => (event) => {
    if (pointing && event.target.closest(controls)) ui.field.focus({ preventScroll: true });
  };
  for (const type of ["pointerdown", "keydown"]) {
    on(ui.root, type, () => {
      pointing = type === "pointerdown";
    });
  }
  on(ui.root, "click", handBack("button, [type=checkbox], [type=range]"));
  on(ui.root, "change", handBack("select"));
  // All tabs show one picture, which is made for the one that was last in use.
  on(window, "focus", actions.resize);
  on(ui.root, "pointerenter", actions.resize);
  on(ui.root, "dragover", (event) => event.preventDefault());
  on(ui.root, "drop", (event) => {
    event.preventDefault();
    actions.upload(event.dataTransfer);
  });
  listenToPointers(ui.field, send, view, on);
}

function listenToPointers(field, send, view, on) {
  const down = new Map();
  let panning = false;
  let spread = 0;
  let wheel = 0;
  let tap = null; // a finger does nothing until it is clear that no second one follows
  const place = (event) => ({ x: event.offsetX, y: event.offsetY });
  const gap = () => {
    const [a, b] = [...down.values()];
    return Math.hypot(a.x - b.x, a.y - b.y);
  };
  const press = () => {
    if (tap) send("press", { ...tap, tool: view.tool });
    tap = null;
  };

  on(field, "contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  on(field, "pointerdown", (event) => {
    field.focus({ preventScroll: true });
    field.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    panning = down.size > 1 || event.button > 0 || (view.tool === "pan" && !view.frame?.floating);
    tap = panning ? null : place(event);
    if (down.size === 2) spread = gap();
    if (event.pointerType !== "touch") press();
  });
  on(field, "pointermove", (event) => {
    const now = place(event);
    const before = down.get(event.pointerId);
    if (before) down.set(event.pointerId, now);
    if (!before || !panning) {
      if (tap && Math.hypot(now.x - tap.x, now.y - tap.y) < 6) return;
      press();
      send("move", now);
      return;
    }
    send("pan", { dx: (now.x - before.x) / down.size, dy: (now.y - before.y) / down.size });
    const steps =
      down.size === 2 ? Math.trunc(Math.log(gap() / spread) / Math.log(PINCH_NOTCH)) : 0;
    if (steps && Number.isFinite(steps)) {
      spread = gap();
      send("zoom", { ...now, steps });
    }
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    on(field, type, (event) => {
      down.delete(event.pointerId);
      press();
      send("release", { gone: type !== "pointerup" && event.pointerType !== "touch" });
    });
  }
  on(field, "wheel", (event) => {
    event.preventDefault();
    wheel -= event.deltaY * (event.deltaMode ? 20 : 1) * (event.ctrlKey ? 5 : 1);
    if (Math.abs(wheel) < WHEEL_NOTCH) return;
    send("zoom", { ...place(event), steps: Math.sign(wheel) });
    wheel = 0;
  });
}
