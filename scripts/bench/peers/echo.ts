import { createServer } from "node:http";
import { announce } from "../processes.ts";

announce(
  createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () =>
      response.setHeader("content-type", "application/json").end(Buffer.concat(chunks)),
    );
  }),
);
