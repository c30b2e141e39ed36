import type { Command } from "commander";
import { Refusal } from "../../protocol/refusal.ts";
import { fields, oneLine, print, shorten, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asNodeAdmin } from "../session.ts";

const VENDOR_HELP = "its fingerprint or its agent_id";

async function listVendors({ limit }: { limit: number }): Promise<void> {
  const admin = await asNodeAdmin();
  const vendors = await newest(limit, 500, async (page) => {
    const { vendors: items, next } = await admin.run("anp.vendors", page);
    return { items, next };
  });
  const rows = vendors.map(({ fingerprint, status, vendor_name, contact_email }) => ({
    fingerprint,
    status,
    vendor: shorten(vendor_name, 30),
    contact: shorten(contact_email, 40),
  }));
  print({ vendors }, () => table(rows, "No vendor has registered."));
}

async function approve(vendor: string): Promise<void> {
  const admin = await asNodeAdmin();
  const [found] = (await admin.run("anp.vendors", { vendor })).vendors;
  if (!found)
    throw new Refusal("not_found", "No such vendor has registered. List them with: postern anp vendors");
  const { vendor_name, agent_name, contact_email, fingerprint } = found;
  await admin.confirm([
    "Let this key open live sessions. Anyone can claim a name, so confirm the fingerprint with the vendor:",
    ...fields({ vendor: vendor_name, agent: agent_name, contact: contact_email, fingerprint }),
  ]);
  print(await admin.run("anp.approve_vendor", { vendor }), () => `${oneLine(vendor_name)} is verified.`);
}

export function vendorListCommands(anp: Command): void {
  anp
    .command("vendors")
    .description("Admin: list the vendors that have registered at the node")
    .addOption(limitOption(100))
    .action(listVendors);

  anp
    .command("approve-vendor")
    .description("★ Admin: verify a vendor, which lets it open live sessions")
    .argument("<vendor>", VENDOR_HELP)
    .action(approve);

  anp
    .command("revoke")
    .description("Admin: refuse a vendor's key everywhere, for good")
    .argument("<vendor>", VENDOR_HELP)
    .action(async (vendor: string) =>
      print(
        await (await asNodeAdmin()).run("anp.revoke", { vendor }),
        ({ fingerprint }) => `${fingerprint} is revoked.`,
      ),
    );
}
