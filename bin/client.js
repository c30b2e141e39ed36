// `postern/client` under Node. A module must name its exports, so a test keeps these equal to the source's.
import { load } from "./launcher.js";

export const {
  Agent,
  aidOfToken,
  anonymous,
  asAdmin,
  asOperator,
  barePeer,
  bearer,
  ChainVerifier,
  fetchCard,
  followSession,
  health,
  identityClient,
  newIdentity,
  newPrivateKey,
  nodeClient,
  observedState,
  outcomeOf,
  quoteOf,
  Refusal,
  sessionStatusOf,
  stateOf,
  verifyKeyHistory,
  verifyReceipt,
  verifyTask,
} = await load("client", "src/client/index.ts");
