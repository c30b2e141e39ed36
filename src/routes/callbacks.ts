// What comes back to an identity about work that it sent out.
import { Hono } from "hono";
import { isObject, parseJson } from "../protocol/json.ts";
import { execute } from "./execute.ts";
import { type App, aidOf, bearerToken, openSession, readBody, sessionAs } from "./request.ts";

export const callbacks = new Hono<App>()
  .post("/agents/:aid/calls/:task", async (context) => {
    const credential = {
      kind: "callback",
      taskId: context.req.param("task"),
      token: bearerToken(context),
    } as const;
    const report = parseJson(await readBody(context));
    return context.json(
      await execute(sessionAs(context, aidOf(context), credential), "call.report", { report }),
    );
  })
  .post("/agents/:aid/push", async (context) => {
    const body = await readBody(context);
    const session = openSession(context, aidOf(context), body);
    const event = parseJson(body);
    return context.json(await execute(session, "a2a.changed", isObject(event) ? event.statusUpdate : event));
  });
