/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// Decisions about who is trusted, and with how much.
import { accessOperations } from "../../operations/access.ts";
import type { PeerList } from "../../protocol/admission.ts";
import { validate } from "../../protocol/validate.ts";
import { numeric } from "../run.ts";
import { type Decisions, thenStay } from "./decision.ts";
import { Peer } from "./frame.tsx";
import { LIMIT_NAMES } from "./spending.tsx";

const LIST_EFFECTS: Record<PeerList, string> = {
  allow: "Its text reaches your agent unasked, and it may call the capabilities kept for listed peers.",
  trust:
    "It may do what an allowed peer may, and its tasks may drive your automatic replies and your listeners' commands.",
  deny: "Everything that it sends is refused, and its open tasks are canceled.",
};

export const settingDecisions = {
  async peer(visit, { aid, list, name }) {
    const change = validate(accessOperations["peers.set"].input, { aid, list, name });
    const known = visit.peers.find((peer) => peer.aid === aid || peer.name === aid);
    return {
      section: "Peers",
      question: `Put this peer on the ${change.list} list?`,
      effect: LIST_EFFECTS[change.list],
      facts: {
        Peer: <Peer visit={visit} id={known?.aid ?? change.aid} whole />,
        Name: name,
        List: `${known?.list ?? "none"} → ${change.list}`,
      },
      button: `Put on the ${change.list} list`,
      danger: change.list === "deny",
      act: () => thenStay(visit.run("peers.set", change)),
    };
  },

  unlist: async (visit, { aid = "" }) => ({
    section: "Peers",
    question: "Take this peer off its list?",
    effect: `It becomes a stranger, to whom the policy "${visit.me.policy}" applies.`,
    facts: {
      Peer: <Peer visit={visit} id={aid} whole />,
      List: visit.peers.find((peer) => peer.aid === aid)?.list,
    },
    button: "Take it off",
    danger: true,
    act: () => thenStay(visit.run("peers.remove", { aid })),
  }),

  async limits({ run }, given) {
    const limits = Object.fromEntries(
      LIMIT_NAMES.flatMap((name) => (given[name] ? [[name, numeric(given[name])]] : [])),
    );
    const { changes } = await run("payments.set", { ...limits, dry_run: true });
    return {
      section: "Spending",
      question: "Change these limits?",
      effect: "They apply from the next payment.",
      facts: Object.fromEntries(
        changes.map((change) => [change.field.replace("payments.", ""), `${change.old} → ${change.new}`]),
      ),
      button: "Change the limits",
      obstacle: changes.length === 0 && "These are the limits already.",
      terms: changes,
      act: () => thenStay(run("payments.set", limits)),
    };
  },

  revoke: async ({ run }, { id = "" }) => ({
    section: "Health",
    question: "End this session?",
    effect: "Whoever has it, or its unused link, is signed out at once.",
    facts: { Session: <code>{id}</code> },
    button: "End the session",
    danger: true,
    act: () => thenStay(run("console.revoke", { id })),
  }),
} satisfies Decisions;
