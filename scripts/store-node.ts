// Stores a small node made by the current code, for test/stored to open under all later code.
// `--replace` overwrites the one of this format, which is right only while that format is unreleased.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  clientsOf,
  currentMigrations,
  dumpState,
  FIXTURES,
  type Fixture,
  PUBLIC_ORIGIN,
  type Read,
} from "../test/stored/fixture.ts";
import { ENCLOSED, type Furnished, furnish, until } from "../test/support/furnished.ts";
import { TestNode } from "../test/support/node.ts";
import { startService } from "../test/support/service.ts";

const by =
  (as: Read["as"]) =>
  (operation: Read["operation"], input: object = {}): Read => ({ as, operation, input });

/** What the node must answer in the same words for ever. A later version may add fields. */
function readsOf({ ids, buyer: { aid } }: Furnished): Read[] {
  const [admin, seller, buyer] = [by("admin"), by("seller"), by("buyer")];
  return [
    ...[seller, buyer].flatMap((own) => [
      ...[ids.free, ids.paid, ids.open, ids.notice].map((id) => own("task.get", { id })),
      own("identity.keys"),
      own("config.show"),
      own("audit.head"),
      own("peers.list"),
      own("blob.list"),
      own("transfer.status"),
      own("payments.balance"),
    ]),
    seller("inbox.list"),
    seller("notify.list"),
    seller("review.list"),
    seller("guests.list"),
    seller("follow.followers"),
    seller("subnets.members", { id: ids.subnet }),
    buyer("token.list"),
    buyer("payees.list"),
    buyer("payments.show"),
    buyer("jobs.get", { id: ids.job }),
    buyer("anp.log", { session: ids.session }),
    admin("identity.list"),
    admin("invite.list"),
    admin("anp.vendors"),
    admin("credits.statement", { account: aid }),
    admin("credits.audit"),
    admin("directory.find", { text: "repeats" }),
    admin("directory.jobs"),
    admin("directory.subnets"),
  ];
}

const migrations = currentMigrations();
// Migrations are only ever added, so their number names the format.
const name = String(Object.values(migrations).flat().length).padStart(3, "0");
const path = join(FIXTURES, name);
if (existsSync(`${path}.sql`) && !process.argv.includes("--replace")) {
  console.error(
    `Format ${name} is stored already. If it is unreleased, run: npm run store-node -- --replace`,
  );
  process.exit(1);
}

const service = await startService();
const node = await TestNode.start(
  { TEST_OUTSIDE: service.url, POSTERN_PUBLIC_ORIGIN: PUBLIC_ORIGIN },
  ENCLOSED,
);
try {
  const furnished = await furnish(node);
  const { seller, buyer, vendor, ids, secrets } = furnished;
  const keys = {
    admin_key: node.adminKey,
    seller: { aid: seller.aid, ownerKey: seller.ownerKey },
    buyer: { aid: buyer.aid, ownerKey: buyer.ownerKey },
  };
  const { read } = clientsOf(node.origin, keys);
  let reads: Fixture["reads"] = [];
  await until("the node has come to rest", async () => {
    const before = JSON.stringify(reads);
    await new Promise((resolve) => setTimeout(resolve, 2000));
    reads = await Promise.all(readsOf(furnished).map(async (one) => ({ ...one, answer: await read(one) })));
    return JSON.stringify(reads) === before;
  });
  await node.kill();

  const { TEST_OUTSIDE: _, ...variables } = node.variables;
  const facts: Omit<Fixture, "reads"> = {
    stored_at: Date.now(),
    migrations,
    variables,
    ...keys,
    vendor: { id: vendor.agent.id, key: vendor.key },
    ids,
    secrets,
  };
  mkdirSync(FIXTURES, { recursive: true });
  writeFileSync(`${path}.sql`, dumpState(node.stateDir));
  writeFileSync(`${path}.jsonl`, [facts, ...reads].map((line) => `${JSON.stringify(line)}\n`).join(""));
  console.log(`Stored format ${name} in ${FIXTURES}.`);
} finally {
  await Promise.all([node.stop(), service.stop()]);
}
