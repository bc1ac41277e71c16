// Stands in for a notebook: it gives the studio a model whose messages go over a WebSocket.
import studio from "./studio.js?token={token}";

const RETRY_MS = 1000;
const listeners = new Set();
let socket;

function tell(message, buffers = []) {
  for (const listener of listeners) listener(message, buffers);
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket?token={token}`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => tell({ kind: "connected" });
  socket.onmessage = ({ data }) => {
    const length = new DataView(data).getUint32(0);
    const header = new TextDecoder().decode(new Uint8Array(data, 4, length));
    tell(JSON.parse(header), [new DataView(data, 4 + length)]);
  };
  socket.onclose = () => {
    tell({ kind: "disconnected" });
    setTimeout(connect, RETRY_MS);
  };
}

const model = {
  send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  },
  on: (_event, listener) => listeners.add(listener),
  off: (_event, listener) => listeners.delete(listener),
};

connect();
studio.render({ model, el: document.body });
document.querySelector(".lb-field").focus({ preventScroll: true });
