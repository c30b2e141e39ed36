import { Vault } from "../../durable-objects/runtime/vault.ts";
import { type IdentityClient, type SealMemory, sealing, type Task } from "../../src/client/index.ts";
import { keysFrom } from "../../src/client/seal/envelope.ts";
import { Keyring } from "../../src/client/seal/keyring.ts";
import { textOf } from "../../src/protocol/a2a.ts";
import { concat, toBytes } from "../../src/protocol/bytes.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { signSealKey } from "../../src/protocol/seal-key.ts";
import { rowsOf } from "../support/calls.ts";
import type { TestNode } from "../support/node.ts";

export const textsOf = (task: Task) => task.history?.map(({ parts }) => textOf(parts));

function inMemory(): SealMemory {
  const values = new Map<string, string>();
  return {
    read: (name, schema) => (values.has(name) ? schema.parse(JSON.parse(values.get(name) ?? "")) : undefined),
    write: (name, value) => void values.set(name, JSON.stringify(value)),
  };
}

/** An identity that seals and takes text from anyone. `plain` is what its node sees. */
export async function sealer(node: TestNode, name: string, config = {}) {
  const plain = await node.identity(name, { inbound: { policy: "open" }, ...config });
  const memory = inMemory();
  const keyring = new Keyring(plain.aid, memory);
  async function newKey() {
    const secret = randomSecret();
    keyring.changeOwn({ enabled: true, secrets: [secret, ...keyring.own.secrets] });
    const history = verifyKeyHistory((await plain.run("identity.keys", {})).history);
    const key = signSealKey(await keysFrom(secret), history, createSigner(plain.ownerKey), Date.now());
    await plain.run("seal.publish", { key });
    return key;
  }
  /** The same agent behind a node that changes its answers to one operation. */
  function deceived<Answer>(operation: string, change: (answer: Answer) => unknown): IdentityClient {
    const run: IdentityClient["run"] = async (name, input) => {
      const answer = await plain.run(name, input);
      return (name === operation ? await change(answer as Answer) : answer) as typeof answer;
    };
    return sealing({ run }, plain.aid, memory);
  }
  return {
    ...plain,
    ...sealing(plain, plain.aid, memory),
    key: await newKey(),
    plain,
    keyring,
    memory,
    newKey,
    deceived,
  };
}

/** All that an identity's object holds, with everything decrypted that the node secret leads to. */
export async function plunder(node: TestNode, aid: string): Promise<Buffer> {
  const select = (query: string) => node.sql(aid, query);
  const [keys] = await select("SELECT value FROM settings WHERE key = 'keys'");
  const { wrapped } = JSON.parse(String(keys?.value));
  const [objectKey] = await select("SELECT value FROM _notes WHERE key = 'key'");
  const nodeVault = new Vault(node.variables.POSTERN_NODE_SECRET ?? "");
  const objectVault = new Vault(nodeVault.openText("key", JSON.parse(String(objectKey?.value))));
  const vault = new Vault(objectVault.openText<{ contentKey: string }>(`keys:${aid}`, wrapped).contentKey);
  const ofTask = "'task:' || role || ':' || tasks.id AS place";
  const values = await Promise.all(
    [
      `SELECT ${ofTask}, hex(opening) AS hex FROM tasks WHERE opening IS NOT NULL`,
      `SELECT ${ofTask}, hex(closing) AS hex FROM tasks WHERE closing IS NOT NULL`,
      `SELECT ${ofTask}, hex(sealed) AS hex FROM entries JOIN tasks ON tasks.n = entries.task`,
      "SELECT id AS place, hex(sealed) AS hex FROM files",
      "SELECT files.id || ':' || (file_chunks.id % 1024) AS place, hex(file_chunks.sealed) AS hex " +
        "FROM file_chunks JOIN files ON files.n = file_chunks.id / 1024",
    ].map(select),
  );
  const opened = values
    .flat()
    .map(({ place, hex }) => vault.openBytes(String(place), toBytes(String(hex), "hex")));
  const all = Buffer.from(concat([...opened, toBytes(JSON.stringify([await rowsOf(node, aid), node.logs]))]));
  // Encoding is not encryption.
  const decoded = (all.toString("latin1").match(/[\w+/-]{16,}/g) ?? []).map((text) =>
    toBytes(text, "base64"),
  );
  return Buffer.from(concat([all, ...decoded]));
}
