/**
 * The text messages of an accepted socket, until it closes or `signal` aborts. Listening starts at once,
 * not at the first read, so that nothing sent in between is lost.
 */
export function socketMessages(socket: WebSocket, signal: AbortSignal): AsyncGenerator<string> {
  const queue: string[] = [];
  let open = true;
  let wake = () => {};
  const end = () => {
    open = false;
    wake();
  };
  socket.addEventListener("message", ({ data }) => {
    queue.push(String(data));
    wake();
  });
  socket.addEventListener("close", end);
  socket.addEventListener("error", end);
  signal.addEventListener("abort", end);

  return (async function* () {
    try {
      while (!signal.aborted && (open || queue.length > 0)) {
        if (queue.length > 0) yield* queue.splice(0);
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      signal.removeEventListener("abort", end);
      if (socket.readyState === WebSocket.OPEN) socket.close(1000);
    }
  })();
}
