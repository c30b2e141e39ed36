import type * as z from "zod";
import { a2aOperations } from "./a2a.ts";
import { accessOperations } from "./access.ts";
import { buyerOperations, vendorListOperations } from "./anp.ts";
import { approvalOperations } from "./approvals.ts";
import { arrivalOperations } from "./arrivals.ts";
import { auditOperations } from "./audit.ts";
import { custodyOperations, ownBackupOperations, restoreOperations } from "./backup.ts";
import { capabilityOperations } from "./capabilities.ts";
import { configOperations } from "./config.ts";
import { consoleOperations } from "./console.ts";
import type { Declaration } from "./declare.ts";
import { directoryOperations } from "./directory.ts";
import { fileOperations } from "./files.ts";
import { hubOperations } from "./hub.ts";
import { hubsOperations } from "./hubs.ts";
import { identityOperations } from "./identity.ts";
import { invokeOperations } from "./invoke.ts";
import { jobOperations, workOperations } from "./jobs.ts";
import { joiningOperations, tenancyOperations } from "./joining.ts";
import { ledgerOperations } from "./ledger.ts";
import { listenOperations } from "./listen.ts";
import { listingOperations } from "./listing.ts";
import { messagingOperations } from "./messaging.ts";
import { paymentOperations } from "./payments.ts";
import { proofOperations } from "./proofs.ts";
import { refusalOperations } from "./refusals.ts";
import { rotationOperations } from "./rotation.ts";
import { sealOperations } from "./sealing.ts";
import { socialOperations } from "./social.ts";
import { membershipOperations, subnetOperations } from "./subnets.ts";
import { taskOperations } from "./tasks.ts";
import { identityUsageOperations, ledgerUsageOperations, nodeUsageOperations } from "./usage.ts";
import { vendorOperations } from "./vendor.ts";
import { walletOperations } from "./wallet.ts";

/** Every operation, under the object that runs it. The directory's run in the Worker, as a restore does. */
const operations = {
  directory: { ...directoryOperations, ...restoreOperations },
  hub: {
    ...hubOperations,
    ...custodyOperations,
    ...nodeUsageOperations,
    ...hubsOperations,
    ...joiningOperations,
    ...vendorListOperations,
  },
  ledger: { ...ledgerOperations, ...ledgerUsageOperations },
  vendor: vendorOperations,
  job: jobOperations,
  subnet: subnetOperations,
  identity: {
    ...identityOperations,
    ...listingOperations,
    ...tenancyOperations,
    ...configOperations,
    ...capabilityOperations,
    ...identityUsageOperations,
    ...refusalOperations,
    ...consoleOperations,
    ...accessOperations,
    ...auditOperations,
    ...proofOperations,
    ...rotationOperations,
    ...sealOperations,
    ...ownBackupOperations,
    ...taskOperations,
    ...approvalOperations,
    ...arrivalOperations,
    ...messagingOperations,
    ...paymentOperations,
    ...walletOperations,
    ...invokeOperations,
    ...socialOperations,
    ...workOperations,
    ...membershipOperations,
    ...buyerOperations,
    ...fileOperations,
    ...a2aOperations,
    ...listenOperations,
  },
};

type Operations = typeof operations;
type Everything = Operations["directory"] &
  Operations["hub"] &
  Operations["vendor"] &
  Operations["ledger"] &
  Operations["job"] &
  Operations["subnet"] &
  Operations["identity"];

export type ObjectKind = keyof Operations;
export type OperationOf<Kind extends ObjectKind> = keyof Operations[Kind] & OperationName;
export type OperationName = keyof Everything;

/** Operations of the node as a whole, which name no identity. */
export type NodeOperation = Exclude<OperationName, OperationOf<"identity">>;

/** What a caller sends, what the handler gets once defaults are filled in, and what comes back. */
export type Request<Name extends OperationName> = z.input<Everything[Name]["input"]>;
export type Input<Name extends OperationName> = z.output<Everything[Name]["input"]>;
export type Output<Name extends OperationName> = z.output<Everything[Name]["output"]>;

export type LocatedDeclaration = Declaration & { object: ObjectKind };

export const declarations = new Map(
  Object.entries(operations).flatMap(([object, declared]) =>
    Object.entries(declared).map(([name, declaration]) => [name, { ...declaration, object }]),
  ),
) as ReadonlyMap<string, LocatedDeclaration>;

/** Objects that any AID may call at the node's path, and that the input's `id` names. */
export const isShared = (object: ObjectKind): boolean => object === "job" || object === "subnet";

export const declarationOf = (name: OperationName) => declarations.get(name) as LocatedDeclaration;
