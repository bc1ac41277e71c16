// The canvas. Python sends one byte for each square in view, and says where they go.

// From white to pure green; and the three values that are marks: born, dying and floating.
const PALETTE = Uint32Array.from({ length: 256 }, (_, shade) =>
  pack(255 - shade, 255, 255 - shade),
);
PALETTE.set([pack(150, 200, 255), pack(255, 150, 60), pack(130, 80, 220)], 1);
const GRID_FROM = 8;
let image; // kept from frame to frame

function pack(red, green, blue) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

export function paintShades(canvas, shades, rows, columns) {
  if (canvas.width !== columns || canvas.height !== rows) {
    canvas.width = columns;
    canvas.height = rows;
  }
  if (image?.width !== columns || image.height !== rows) image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = PALETTE[shades[i]];
  canvas.getContext("2d", { alpha: false }).putImageData(image, 0, 0);
}

// Returns a context whose units are CSS pixels, on a canvas that is as sharp as the screen.
export function sharpContext(canvas) {
  const ratio = window.devicePixelRatio;
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) {
    canvas.width = width;
    canvas.height = height;
  }
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  return context;
}

const squares = document.createElement("canvas");

export function drawField(canvas, frame, shades) {
  const context = sharpContext(canvas);
  context.fillStyle = "#e9eee9";
  context.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  if (frame.area) {
    const [rows, columns] = frame.shape;
    const [x, y] = frame.area;
    const size = frame.cellSize;
    paintShades(squares, shades, rows, columns);
    context.imageSmoothingEnabled = false;
    context.drawImage(squares, x, y, columns * size, rows * size);
    if (size >= GRID_FROM) {
      context.fillStyle = "rgba(0, 60, 0, 0.1)";
      for (let i = 0; i <= rows; i++) context.fillRect(x, y + i * size, columns * size, 1);
      for (let i = 0; i <= columns; i++) context.fillRect(x + i * size, y, 1, rows * size);
    }
  }
  if (frame.board)
    outline(context, frame.board, "#8a9a8c", frame.edge === "periodic" ? [6, 4] : []);
  if (frame.selection) {
    context.fillStyle = "rgba(40, 100, 220, 0.1)";
    context.fillRect(...frame.selection);
    outline(context, frame.selection, "#2864dc", []);
  }
}

function outline(context, [x, y, width, height], color, dashes) {
  context.strokeStyle = color;
  context.lineWidth = 2;
  context.setLineDash(dashes);
  context.strokeRect(x - 1, y - 1, width + 2, height + 2);
}
