import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { secretFingerprint } from "../../protocol/health.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { matching } from "../arguments.ts";
import { type DeployFolder, DIR_HELP, prepareFolder } from "../deploy-folder.ts";
import { announceMove, type DomainChange, planDomains } from "../domains.ts";
import { writePrivate } from "../files.ts";
import { adminKeyPath, changeSettings, moveIdentities, readSettings } from "../home.ts";
import { SECRETS_FILE } from "../node-secrets.ts";
import { healthOf, namedNode, originOf, parseOrigin } from "../nodes.ts";
import { asJson, fields, hint, print, shellWord } from "../output.ts";
import { liveSecretNames, wranglerCommand, wranglerDeploy } from "../wrangler.ts";
import { doctor } from "./doctor.ts";

/** A new host name needs its DNS record and certificate first. */
const FIRST_ANSWER_MS = 90 * SECOND_MS;

const hostName = matching(
  /^([a-z0-9-]+\.)+[a-z][a-z0-9-]+$/i,
  "Give a host name such as agents.example.com.",
);

const fingerprintOf = ({ secrets }: DeployFolder): string => secretFingerprint(secrets.POSTERN_NODE_SECRET);

const fingerprintAt = (origin: string): Promise<string | undefined> =>
  healthOf(origin).then(
    (health) => health.secret_fingerprint,
    () => undefined,
  );

function init(dir: string | undefined): void {
  const folder = prepareFolder(dir);
  const files = {
    config: folder.config,
    secrets: folder.secretsFile,
    admin_key: adminKeyPath(folder.secrets.POSTERN_ADMIN_KEY),
  };
  const deploy = `cd ${shellWord(folder.dir)} && ${wranglerCommand()} deploy --secrets-file ${SECRETS_FILE}`;
  print({ ...files, deploy }, () => [...fields(files), "Deploy it for the first time with:", `  ${deploy}`]);
  hint([
    "Without the secrets, nothing on the node can be read. Keep them with: postern keys export FILE",
    `That line replaces the secrets of any Worker of this name. This checks first: postern deploy ${shellWord(folder.dir)}`,
  ]);
}

/** Returns the origin of the live node, once it has shown that it runs on this folder's secret. */
async function matchLiveNode(folder: DeployFolder): Promise<string> {
  const { deployments, node } = readSettings();
  const known = [deployments?.[fingerprintOf(folder)], folder.secrets.POSTERN_PUBLIC_ORIGIN, originOf(node)];
  const named = namedNode();
  for (const origin of new Set(named ? [named] : known)) {
    if (origin && (await fingerprintAt(origin)) === fingerprintOf(folder)) return origin;
  }
  throw new Refusal(
    "conflict",
    `The Worker already has a node secret, and ${named ? `${named} does not answer` : "no known node answers"} ` +
      `with the one in ${folder.secretsFile}. Nothing was deployed: another secret would make its content unreadable.\n` +
      "If these are its secrets, give its address: postern deploy --node URL\n" +
      `If not, put its own ${SECRETS_FILE} there, or change the name in ${folder.config} to make a second node.`,
  );
}

async function deploy(dir: string | undefined, { dryRun, ...change }: DomainChange & { dryRun?: boolean }) {
  const folder = prepareFolder(dir);
  // Kept with the secrets, because a later plain `wrangler deploy` would delete a variable.
  const { domains, naming } = planDomains(folder.secrets, change);
  const secrets = { ...folder.secrets, ...naming };
  if (dryRun) {
    wranglerDeploy(folder, { secrets, domains, dryRun });
    return print({ dry_run: true, config: folder.config }, () => "The node builds. Nothing was deployed.");
  }

  const live = liveSecretNames(folder);
  const liveOrigin = live.includes("POSTERN_NODE_SECRET") ? await matchLiveNode(folder) : undefined;
  // What the Worker has is never sent again, so not even a match with the wrong node can replace it.
  const missing = Object.entries(secrets).filter(([name]) => !live.includes(name));
  const targets = wranglerDeploy(folder, {
    secrets: { ...Object.fromEntries(missing), ...naming },
    domains,
  });
  if (domains.length > 0) writePrivate(folder.secretsFile, asJson(secrets));

  const address =
    secrets.POSTERN_PUBLIC_ORIGIN ?? liveOrigin ?? targets.find((target) => /^https?:/.test(target));
  if (!address)
    throw new Refusal("not_found", "Deployed, but Wrangler named no address. Run: postern login URL");
  const node = parseOrigin(address);
  const former = [
    liveOrigin,
    folder.secrets.POSTERN_PUBLIC_ORIGIN,
    readSettings().deployments?.[fingerprintOf(folder)],
  ];
  moveIdentities((origin) => origin !== node && former.includes(origin), node);
  changeSettings({ node, deployments: { ...readSettings().deployments, [fingerprintOf(folder)]: node } });
  hint(`Deployed. ${node} is now the home's node; waiting for it to answer.`);
  const deadline = Date.now() + FIRST_ANSWER_MS;
  while (!(await fingerprintAt(node)) && Date.now() < deadline) await sleep(2 * SECOND_MS);
  if (liveOrigin && change.domain) await announceMove(node);
  await doctor(node);
  if (!liveOrigin)
    hint("Create an identity with: postern id new NAME. Then keep the keys with: postern keys export FILE");
}

export function deployCommands(program: Command): void {
  program
    .command("init")
    .description("Write the secrets and the Wrangler config of a node on Cloudflare")
    .argument("[dir]", DIR_HELP)
    .action(init);

  program
    .command("deploy")
    .description("Deploy or upgrade the node on Cloudflare, then check it")
    .argument("[dir]", DIR_HELP)
    .option(
      "--domain <host>",
      "serve it at this host name, in a zone of your account; earlier ones stay valid",
      hostName,
    )
    .option("--retire <host>", "stop serving it at an earlier host name", hostName)
    .option("--dry-run", "only build it")
    .action(deploy);
}
