// The identity's public face: its founding, profile, card and keys.

import { isListed } from "../../src/protocol/admission.ts";
import type { AgentCard } from "../../src/protocol/card.ts";
import { config } from "../../src/protocol/config.ts";
import { publicJwk, randomSecret } from "../../src/protocol/crypto.ts";
import { agentUrl } from "../../src/protocol/ids.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { keyIdOf, signCard } from "../../src/protocol/own-card.ts";
import { ledgerIdOf } from "../runtime/ledger-id.ts";
import { changeSettings } from "./configure.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { changeHosting } from "./hosting.ts";
import { hasKeys, saveKeys } from "./keys.ts";
import { standingOf } from "./provider/admit.ts";
import { saveSettings } from "./settings.ts";
import { outgoingWork } from "./usage.ts";

/** A listed caller's card also has the `allow_only` skills. */
export function cardOf(identity: Identity, origin: string, listed: boolean): AgentCard {
  const { cards, config, profile, updatedAt, seal, capability } = identity.settings.get();
  return cards.ensure(`${listed} ${origin}`, () => {
    const { history, signer } = identity.self.get();
    const capabilities = config.inbound.public_capabilities
      .filter(({ allow_only }) => listed || !allow_only)
      .flatMap(({ id }) => capability(id) ?? []);
    const takesText = listed || config.inbound.policy !== "closed";
    const needsToken = listed || (config.inbound.policy !== "open" && capabilities.length === 0);
    const ledger = ledgerIdOf(identity.env);
    return signCard(
      {
        origin,
        history,
        profile,
        capabilities,
        wallet: config.wallet,
        ledger,
        takesText,
        needsToken,
        updatedAt,
        seal,
      },
      signer,
    );
  });
}

export const profileHandlers = {
  "identity.found": (identity, { keys, signing_key, profile, invited }, { origin }) => {
    const { store, self, chain } = identity;
    if (hasKeys(store)) return {};
    const history = verifyKeyHistory(keys);
    saveKeys(identity, history, { signingKey: signing_key, contentKey: randomSecret() });
    self.invalidate();
    changeHosting(identity, { origin, invited });
    saveSettings(store, self.get().vault, {
      config: config.parse({}),
      profile,
      tokens: {},
      updatedAt: store.now(),
    });
    const { owner_key, signing_key: publicSigningKey } = history.current;
    chain.append("anet.identity.created", { aid: history.aid, owner_key, signing_key: publicSigningKey });
    return {};
  },

  "identity.show": (identity, _input, { origin }) => {
    const { self, settings, hosting, chain } = identity;
    const { aid, history } = self.get();
    const { profile, inbound } = settings.get();
    return {
      aid,
      url: agentUrl(origin, aid),
      profile,
      listed: hosting.get().listed,
      suspended: hosting.get().status === "suspended",
      policy: inbound.policy,
      public_capabilities: inbound.public_capabilities.map(({ id }) => id),
      key_events: history.events.length,
      evidence_records: chain.size,
      outbox: outgoingWork(identity),
    };
  },

  "identity.card": (identity, _input, call) => {
    call.leaveNoTrace();
    return { card: cardOf(identity, call.origin, false), updated_at: identity.settings.get().updatedAt };
  },

  "a2a.card": (identity, _input, call) => {
    const listed = isListed(standingOf(identity, call.caller));
    if (!listed) call.leaveNoTrace();
    return cardOf(identity, call.origin, listed);
  },

  "identity.keys": ({ self }, _input, call) => {
    call.leaveNoTrace();
    const { aid, history } = self.get();
    const jwk = {
      ...publicJwk(history.current.signing_key),
      kid: keyIdOf(history),
      alg: "EdDSA",
      use: "sig",
    };
    return { aid, history: history.encoded, keys: [jwk] };
  },

  "profile.set": (identity, change) => {
    const profile = { ...identity.settings.get().profile, ...change };
    changeSettings(identity, { profile });
    return profile;
  },
} satisfies IdentityHandlers;
