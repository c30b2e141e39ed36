// `npm start`: a local node with two identities and one service, one real call, and then it keeps serving.
import { Command } from "commander";
import { wholeNumber } from "../src/cli/arguments.ts";
import { createIdentity, unfinishedFounding } from "../src/cli/commands/identity.ts";
import { receiptReport } from "../src/cli/commands/verify.ts";
import { createPrivate, readText } from "../src/cli/files.ts";
import { homePath, identityNamed, LOCAL } from "../src/cli/home.ts";
import { isPortFree, runningOrigin, serveHere } from "../src/cli/local-process.ts";
import { report } from "../src/cli/main.ts";
import { say } from "../src/cli/output.ts";
import { asIdentity, asNodeAdmin, type IdentitySession } from "../src/cli/session.ts";
import { resultOf } from "../src/cli/task-view.ts";
import { randomSecret } from "../src/protocol/crypto.ts";
import { agentUrl, CARD_PATH } from "../src/protocol/ids.ts";
import { verifyTask } from "../src/protocol/receipt.ts";
import { Refusal } from "../src/protocol/refusal.ts";
import { stateOf } from "../src/protocol/task-state.ts";
import { serveDigest } from "./digest-service.ts";

const NAMES = ["provider", "requester"];
const CAPABILITY = "text.digest";
const ARGS = { text: "hello" };

/** Serves the digest behind `provider`, on the port that it had last time. Other config is left alone. */
async function publishDigest(provider: IdentitySession): Promise<void> {
  const token_file = homePath("digest.token");
  createPrivate(token_file, randomSecret());
  const token = readText(token_file);
  const { inbound, modules } = await provider.run("config.show", {});
  const { capabilities } = modules.service;
  const earlier = capabilities.find(({ id }) => id === CAPABILITY);
  if (earlier && earlier.token_file !== token_file) return;

  const lastPort = Number(URL.parse(earlier?.url ?? "")?.port ?? 0);
  const url = await serveDigest(token, (await isPortFree(lastPort)) ? lastPort : 0);
  const digest = { id: CAPABILITY, description: "SHA-256 digest of a text", token_file, ...earlier, url };
  const config = {
    modules: {
      ...modules,
      service: {
        ...modules.service,
        capabilities: [digest, ...capabilities.filter((other) => other !== earlier)],
      },
    },
    inbound: {
      ...inbound,
      public_capabilities: [...inbound.public_capabilities, ...(earlier ? [] : [{ id: CAPABILITY }])],
    },
  };
  await provider.run("config.apply", { config, tokens: { [token_file]: token } });
}

async function start({ port }: { port?: number }): Promise<void> {
  // The example acts on its own node with the home's keys, whatever the shell is set up for.
  for (const name of ["POSTERN_NODE", "POSTERN_TOKEN", "POSTERN_OPERATOR_KEY"]) delete process.env[name];
  const taken = NAMES.find((name) => (identityNamed(name)?.node ?? LOCAL) !== LOCAL);
  if (taken) {
    throw new Refusal(
      "conflict",
      `"${taken}" in ${homePath()} is on another node. Set POSTERN_HOME to a new folder.`,
    );
  }
  const node = (await runningOrigin()) ?? (await serveHere(port));
  for (const name of NAMES) {
    if (!identityNamed(name) || unfinishedFounding(name)) await createIdentity(await asNodeAdmin(node), name);
  }
  const provider = asIdentity("provider");
  await publishDigest(provider);

  const call = { to: provider.aid, capability: CAPABILITY, args: ARGS };
  const task = await asIdentity("requester").run("task.delegate", call);
  say(`Postern is serving at ${node}, with its state in ${homePath()}

requester called ${CAPABILITY} on provider with ${JSON.stringify(ARGS)}: ${stateOf(task)}
  ${resultOf(task)}
`);
  if (task.metadata?.["anet.receipt"]) say(receiptReport(verifyTask(task)).summary);
  say(`
Try these in another terminal, from this folder:
  npx postern --id requester delegate provider --capability ${CAPABILITY} --args '{"text":"hi"}'
  npx postern --id requester task get ${task.id} | npx postern verify --receipt -
  npx postern --id provider audit
  curl ${agentUrl(node, provider.aid)}${CARD_PATH}

docs/tutorial.md goes on from here. Ctrl-C stops the node.`);
}

await new Command("npm start --")
  .option("--port <port>", "serve on this port; 0 takes a free one", wholeNumber(0, 65535))
  .action(start)
  .parseAsync()
  .catch((error: unknown) => process.exit(report(error)));
