import { createServer } from "node:http";
import { DatabaseSync } from "node:sqlite";
import { jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { announce } from "../processes.ts";
import { LOAD, SAVE, SCHEMA, sdkAgent } from "./sdk-agent.ts";

const [echoUrl = "", file = ""] = process.argv.slice(2);
const database = new DatabaseSync(file);
database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; ${SCHEMA}`);
const [save, load] = [database.prepare(SAVE), database.prepare(LOAD)];

const requestHandler = sdkAgent(echoUrl, {
  save: (id, task) => save.run(id, task),
  load: (id) => load.get(id)?.task,
});
announce(
  createServer(express().use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))),
);
