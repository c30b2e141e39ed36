// Loaded into the CLI, it sends each request for a host under .example to $NODE_ORIGIN instead.
const send = fetch;

globalThis.fetch = (url, init) =>
  send(String(url).replace(/^https:\/\/[a-z]+\.example/, String(process.env.NODE_ORIGIN)), init);

export {};
