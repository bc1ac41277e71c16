// The recent populations, which come as shares of their greatest.
import { sharpContext } from "./field.js";

export function drawChart(canvas, shares) {
  const context = sharpContext(canvas);
  const { clientWidth: width, clientHeight: height } = canvas;
  const gap = width / Math.max(shares.length - 1, 40);
  context.clearRect(0, 0, width, height);
  context.beginPath();
  for (const [i, share] of shares.entries()) context.lineTo(i * gap, height - share * (height - 6));
  context.strokeStyle = "#0a8a1f";
  context.lineWidth = 1.5;
  context.stroke();
  context.lineTo((shares.length - 1) * gap, height);
  context.lineTo(0, height);
  context.fillStyle = "rgba(0, 200, 0, 0.15)";
  context.fill();
}
