import { chmodSync, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { identityClient } from "../../client/client.ts";
import { bearer } from "../../client/credentials.ts";
import { PACKAGE_ROOT } from "../../local/package.ts";
import { randomId } from "../../protocol/crypto.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { fullName } from "../agents.ts";
import { offerToLock } from "../commands/key-lock.ts";
import { aboutFile, readText, readWholeText, replaceFile, writePrivate } from "../files.ts";
import { homePath, identityWithAid } from "../home.ts";
import { originOf } from "../nodes.ts";
import { fields, print } from "../output.ts";
import { asIdentity, type IdentitySession } from "../session.ts";
import { ASSISTANTS, type Assistant, type AssistantName } from "./assistants.ts";
import { type Launch, withServer } from "./config-edit.ts";

/** Whole paths, because an assistant that starts from a desktop does not have the shell's PATH. */
function launchFor({ aid, node }: IdentitySession, tokenFile: string): Launch {
  const homeKnowsNode = originOf(identityWithAid(aid)?.node) === node;
  const server = ["mcp", "--token-file", tokenFile, ...(homeKnowsNode ? [] : ["--node", node])];
  return {
    command: process.execPath,
    args: [join(PACKAGE_ROOT, "bin/postern.js"), ...server],
    env: { POSTERN_HOME: homePath() },
  };
}

function editedConfig({ config, format }: Assistant, launch: Launch): string {
  const saved = existsSync(config) ? readWholeText(config, Number.POSITIVE_INFINITY) : "";
  return aboutFile(config, () => withServer(format, saved, launch));
}

/** A link into a folder of dotfiles stays a link, and the file keeps its mode. */
function saveConfig(path: string, text: string): void {
  const existing = existsSync(path) ? realpathSync(path) : undefined;
  const mode = existing && statSync(existing).mode;
  replaceFile(existing ?? path, text);
  if (mode) chmodSync(path, mode);
}

async function holdsLiveToken({ node, aid }: IdentitySession, tokenFile: string): Promise<boolean> {
  if (!existsSync(tokenFile)) return false;
  try {
    await identityClient(node, aid, bearer(readText(tokenFile))).run("identity.show", {});
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") return false;
    throw error;
  }
}

export async function install(name: AssistantName): Promise<void> {
  const assistant = ASSISTANTS[name]();
  const me = asIdentity();
  const tokenFile = homePath("tokens", me.aid, `${name}.token`);
  const skill = join(assistant.skills, "postern", "SKILL.md");
  const launch = launchFor(me, tokenFile);
  // A config that cannot be edited is refused before a token is issued.
  editedConfig(assistant, launch);
  await me.confirm([
    `Let ${assistant.title} send, read and answer the tasks of ${fullName(me.aid)}, and pay within the agent limits.`,
    ...fields({ config: assistant.config, skill }),
  ]);

  if (!(await holdsLiveToken(me, tokenFile))) {
    const { token } = await me.run("token.new", { name: `mcp-${name}-${randomId().slice(0, 6)}` });
    writePrivate(tokenFile, token);
  }
  // Read again: a running assistant may have saved its config while the question was open.
  saveConfig(assistant.config, editedConfig(assistant, launch));
  replaceFile(skill, readFileSync(join(PACKAGE_ROOT, "skills/postern/SKILL.md"), "utf8"));
  print(
    { client: name, aid: me.aid, config: assistant.config, skill, token_file: tokenFile },
    () => `Installed. Start a new ${assistant.title} session to get the tools.`,
  );
  offerToLock();
}
