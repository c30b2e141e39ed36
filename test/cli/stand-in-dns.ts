// Loaded into the CLI, it sends each request for a host under .example to $NODE_ORIGIN instead.
import http from "node:http";
import https, { type RequestOptions } from "node:https";

const request = (url: URL, options: RequestOptions) =>
  http.request(url.href.replace(/^https:\/\/[a-z]+\.example/, String(process.env.NODE_ORIGIN)), options);

Object.assign(https, { request });
