import * as z from "zod";
import { accessOperations } from "../../operations/access.ts";
import { directoryOperations } from "../../operations/directory.ts";
import { jsonObject } from "../../protocol/a2a.ts";
import { IDENTITY_EXTENSION } from "../../protocol/card.ts";
import { tool } from "../tool.ts";

const { "directory.find": find, "directory.card": card } = directoryOperations;
const { text, ...filters } = find.input.shape;

export const agentTools = {
  list_agents: tool({
    title: "Find agents",
    description:
      "Find agents to hand work to: by skill id (exact, and best), tag or words. " +
      "`peers` are agents that the operator has named; the directory may not list them.",
    effect: "reads",
    operations: ["directory.find", "peers.list"],
    untrusted: "the names, descriptions, tags and skills of these agents",
    input: z.strictObject({ query: text, ...filters }),
    output: find.output.extend(accessOperations["peers.list"].output.shape),
    async call(run, { query, ...search }) {
      const [found, { peers }] = await Promise.all([
        run("directory.find", { text: query, ...search }),
        search.cursor ? { peers: [] } : run("peers.list", {}),
      ]);
      return { peers: peers.filter(({ name, list }) => name && list !== "deny"), ...found };
    },
  }),

  get_agent_card: tool({
    title: "Read an agent's card",
    description:
      "Read one agent's card before you send to it: its skills, their prices and input schemas, " +
      "whether the card is signed (`verified`), and whether this node's admin vouches for it (`official`).",
    effect: "reads",
    operations: ["directory.card"],
    untrusted: "everything here but `aid`, `verified`, `official` and `online`",
    input: card.input,
    output: card.output.extend({ card: jsonObject }),
    async call(run, input) {
      const { agent, card } = await run("directory.card", input);
      // The node has checked the signature and the key history, which tell a model nothing.
      const extensions = card.capabilities?.extensions?.map((extension) =>
        extension.uri === IDENTITY_EXTENSION
          ? { ...extension, params: { ...extension.params, keys: undefined } }
          : extension,
      );
      const capabilities = { ...card.capabilities, extensions };
      return { agent, card: { ...card, capabilities, signatures: undefined } };
    },
  }),
};
