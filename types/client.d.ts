// Written by `npm run generate`.
import * as z from "zod";
type JsonObject = Record<string, unknown>;
declare const part: z.ZodObject<{
  text: z.ZodOptional<z.ZodString>;
  raw: z.ZodOptional<z.ZodString>;
  url: z.ZodOptional<z.ZodString>;
  data: z.ZodOptional<z.ZodUnknown>;
  metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
  filename: z.ZodOptional<z.ZodString>;
  mediaType: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
type Part = z.infer<typeof part>;
declare const message: z.ZodObject<{
  messageId: z.ZodString;
  contextId: z.ZodOptional<z.ZodString>;
  taskId: z.ZodOptional<z.ZodString>;
  role: z.ZodEnum<{
    ROLE_AGENT: "ROLE_AGENT";
    ROLE_USER: "ROLE_USER";
  }>;
  parts: z.ZodArray<z.ZodObject<{
    text: z.ZodOptional<z.ZodString>;
    raw: z.ZodOptional<z.ZodString>;
    url: z.ZodOptional<z.ZodString>;
    data: z.ZodOptional<z.ZodUnknown>;
    metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    filename: z.ZodOptional<z.ZodString>;
    mediaType: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>>;
  metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
  extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
  referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
type Message = z.infer<typeof message>;
declare const artifact: z.ZodObject<{
  artifactId: z.ZodString;
  name: z.ZodOptional<z.ZodString>;
  description: z.ZodOptional<z.ZodString>;
  parts: z.ZodArray<z.ZodObject<{
    text: z.ZodOptional<z.ZodString>;
    raw: z.ZodOptional<z.ZodString>;
    url: z.ZodOptional<z.ZodString>;
    data: z.ZodOptional<z.ZodUnknown>;
    metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    filename: z.ZodOptional<z.ZodString>;
    mediaType: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>>;
  metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
  extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strip>;
type Artifact = z.infer<typeof artifact>;
declare const task: z.ZodObject<{
  id: z.ZodString;
  contextId: z.ZodOptional<z.ZodString>;
  status: z.ZodObject<{
    state: z.ZodEnum<{
      TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
      TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
      TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
      TASK_STATE_FAILED: "TASK_STATE_FAILED";
      TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
      TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
      TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
      TASK_STATE_WORKING: "TASK_STATE_WORKING";
    }>;
    message: z.ZodOptional<z.ZodObject<{
      messageId: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      taskId: z.ZodOptional<z.ZodString>;
      role: z.ZodEnum<{
        ROLE_AGENT: "ROLE_AGENT";
        ROLE_USER: "ROLE_USER";
      }>;
      parts: z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
    }, z.core.$strip>>;
    timestamp: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>;
  artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
    artifactId: z.ZodString;
    name: z.ZodOptional<z.ZodString>;
    description: z.ZodOptional<z.ZodString>;
    parts: z.ZodArray<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      raw: z.ZodOptional<z.ZodString>;
      url: z.ZodOptional<z.ZodString>;
      data: z.ZodOptional<z.ZodUnknown>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      filename: z.ZodOptional<z.ZodString>;
      mediaType: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
  }, z.core.$strip>>>;
  history: z.ZodOptional<z.ZodArray<z.ZodObject<{
    messageId: z.ZodString;
    contextId: z.ZodOptional<z.ZodString>;
    taskId: z.ZodOptional<z.ZodString>;
    role: z.ZodEnum<{
      ROLE_AGENT: "ROLE_AGENT";
      ROLE_USER: "ROLE_USER";
    }>;
    parts: z.ZodArray<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      raw: z.ZodOptional<z.ZodString>;
      url: z.ZodOptional<z.ZodString>;
      data: z.ZodOptional<z.ZodUnknown>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      filename: z.ZodOptional<z.ZodString>;
      mediaType: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
    referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
  }, z.core.$strip>>>;
  metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
}, z.core.$strip>;
type Task = z.infer<typeof task>;
/** `node` is the node's own code; no request can claim it. */
type Role = "admin" | "operator" | "agent" | "peer" | "guest" | "anonymous" | "service" | "vendor" | "node";
/** The Worker holds the answer until the task is `done`, so that the object can sleep meanwhile. */
interface Wait {
  ms: number;
  done(task: Pick<Task, "status" | "metadata">): boolean;
  historyLength?: number;
  /** Otherwise a wait goes on with the attempt that takes the place of an invocation's task. */
  thisTaskOnly?: boolean;
}
interface Declaration<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  role: Role;
  /** A console session is the operator, but not for key events, backups, issuing tokens or accepting offers. */
  notInConsole?: true;
  description: string;
  input: Input;
  output: Output;
  /** For operations whose output is a task. */
  wait?(input: z.output<Input>): Wait;
}
/** Every operation, under the object that runs it. The directory's run in the Worker, as a restore does. */
declare const operations: {
  directory: {
    "restore.check": Declaration<z.ZodObject<{
      proof: z.ZodString;
      object: z.ZodObject<{
        kind: z.ZodEnum<{
          hub: "hub";
          identity: "identity";
          job: "job";
          ledger: "ledger";
          subnet: "subnet";
          vendor: "vendor";
        }>;
        name: z.ZodString;
      }, z.core.$strict>;
      backup: z.ZodOptional<z.ZodString>;
      version: z.ZodInt;
    }, z.core.$strict>, z.ZodObject<{
      vacant: z.ZodBoolean;
      restored: z.ZodBoolean;
    }, z.core.$strip>>;
    "restore.load": Declaration<z.ZodObject<{
      proof: z.ZodString;
      object: z.ZodObject<{
        kind: z.ZodEnum<{
          hub: "hub";
          identity: "identity";
          job: "job";
          ledger: "ledger";
          subnet: "subnet";
          vendor: "vendor";
        }>;
        name: z.ZodString;
      }, z.core.$strict>;
      backup: z.ZodString;
      version: z.ZodInt;
      index: z.ZodInt;
      page: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "restore.open": Declaration<z.ZodObject<{
      proof: z.ZodString;
      object: z.ZodObject<{
        kind: z.ZodEnum<{
          hub: "hub";
          identity: "identity";
          job: "job";
          ledger: "ledger";
          subnet: "subnet";
          vendor: "vendor";
        }>;
        name: z.ZodString;
      }, z.core.$strict>;
      backup: z.ZodString;
      pages: z.ZodInt;
      taken_at: z.ZodISODateTime;
      moved_from: z.ZodOptional<z.ZodURL>;
      doubtful: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        purpose: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$strict>, z.ZodObject<{
      doubtful: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        purpose: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$strip>>;
    "directory.find": Declaration<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      skill: z.ZodOptional<z.ZodString>;
      tag: z.ZodOptional<z.ZodString>;
      status: z.ZodDefault<z.ZodEnum<{
        all: "all";
        online: "online";
      }>>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      agents: z.ZodArray<z.ZodObject<{
        aid: z.ZodOptional<z.ZodString>;
        url: z.ZodString;
        name: z.ZodString;
        description: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        skills: z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          description: z.ZodString;
          price: z.ZodOptional<z.ZodInt>;
          listed_only: z.ZodOptional<z.ZodLiteral<true>>;
        }, z.core.$strip>>;
        tariff: z.ZodOptional<z.ZodObject<{
          pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
            input: z.ZodNumber;
            output: z.ZodNumber;
          }, z.core.$strict>>>;
          models: z.ZodDefault<z.ZodArray<z.ZodObject<{
            input: z.ZodNumber;
            output: z.ZodNumber;
            id: z.ZodString;
          }, z.core.$strict>>>;
          floor: z.ZodDefault<z.ZodInt>;
        }, z.core.$strip>>;
        verified: z.ZodBoolean;
        official: z.ZodBoolean;
        online: z.ZodBoolean;
        reviews: z.ZodOptional<z.ZodObject<{
          count: z.ZodInt;
          mean: z.ZodNumber;
          reviewers: z.ZodInt;
        }, z.core.$strip>>;
        hub: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "directory.card": Declaration<z.ZodObject<{
      agent: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      agent: z.ZodObject<{
        aid: z.ZodOptional<z.ZodString>;
        url: z.ZodString;
        name: z.ZodString;
        description: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        skills: z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          description: z.ZodString;
          price: z.ZodOptional<z.ZodInt>;
          listed_only: z.ZodOptional<z.ZodLiteral<true>>;
        }, z.core.$strip>>;
        tariff: z.ZodOptional<z.ZodObject<{
          pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
            input: z.ZodNumber;
            output: z.ZodNumber;
          }, z.core.$strict>>>;
          models: z.ZodDefault<z.ZodArray<z.ZodObject<{
            input: z.ZodNumber;
            output: z.ZodNumber;
            id: z.ZodString;
          }, z.core.$strict>>>;
          floor: z.ZodDefault<z.ZodInt>;
        }, z.core.$strip>>;
        verified: z.ZodBoolean;
        official: z.ZodBoolean;
        online: z.ZodBoolean;
        reviews: z.ZodOptional<z.ZodObject<{
          count: z.ZodInt;
          mean: z.ZodNumber;
          reviewers: z.ZodInt;
        }, z.core.$strip>>;
        hub: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      card: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
          url: z.ZodString;
          protocolBinding: z.ZodString;
          protocolVersion: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>>;
        capabilities: z.ZodOptional<z.ZodObject<{
          extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
            uri: z.ZodString;
            params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          }, z.core.$loose>>>>;
        }, z.core.$loose>>;
        skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
        }, z.core.$loose>>>;
        signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
          protected: z.ZodString;
          signature: z.ZodString;
        }, z.core.$loose>>>>;
      }, z.core.$loose>;
    }, z.core.$strip>>;
    "directory.jobs": Declaration<z.ZodObject<{
      tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      status: z.ZodDefault<z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      jobs: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        creator: z.ZodString;
        title: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        status: z.ZodEnum<{
          canceled: "canceled";
          completed: "completed";
          expired: "expired";
          open: "open";
          taken: "taken";
        }>;
        reward: z.ZodInt;
        seats: z.ZodInt;
        free_seats: z.ZodInt;
        listed_payees_only: z.ZodBoolean;
        subnet: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        deadline: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "directory.subnets": Declaration<z.ZodObject<{
      scope: z.ZodDefault<z.ZodEnum<{
        invited: "invited";
        mine: "mine";
        public: "public";
      }>>;
      parent: z.ZodOptional<z.ZodString>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      subnets: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        name: z.ZodString;
        description: z.ZodString;
        owner: z.ZodString;
        private: z.ZodBoolean;
        join_policy: z.ZodEnum<{
          approval: "approval";
          open: "open";
        }>;
        lifecycle: z.ZodEnum<{
          persistent: "persistent";
          task_scoped: "task_scoped";
        }>;
        parent: z.ZodOptional<z.ZodString>;
        job: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        members: z.ZodInt;
        admission: z.ZodOptional<z.ZodObject<{
          aid: z.ZodString;
          state: z.ZodEnum<{
            evicted: "evicted";
            invited: "invited";
            member: "member";
            none: "none";
            rejected: "rejected";
            requested: "requested";
          }>;
          allowed: z.ZodBoolean;
          note: z.ZodOptional<z.ZodString>;
          since: z.ZodString;
        }, z.core.$strip>>;
        harness: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "directory.feed": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      epoch: z.ZodString;
      entries: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        aid: z.ZodString;
        online_until: z.ZodInt;
        card: z.ZodUnknown;
        review: z.ZodOptional<z.ZodNullable<z.ZodString>>;
      }, z.core.$strip>>;
      more: z.ZodBoolean;
    }, z.core.$strip>>;
  };
  hub: {
    "anp.vendors": Declaration<z.ZodObject<{
      vendor: z.ZodOptional<z.ZodString>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      vendors: z.ZodArray<z.ZodObject<{
        agent_name: z.ZodString;
        vendor_name: z.ZodString;
        contact_email: z.ZodEmail;
        agent_id: z.ZodString;
        public_key: z.ZodString;
        fingerprint: z.ZodString;
        status: z.ZodEnum<{
          revoked: "revoked";
          sandbox: "sandbox";
          verified: "verified";
        }>;
        registered_at: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "anp.approve_vendor": Declaration<z.ZodObject<{
      vendor: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      agent_name: z.ZodString;
      vendor_name: z.ZodString;
      contact_email: z.ZodEmail;
      agent_id: z.ZodString;
      public_key: z.ZodString;
      fingerprint: z.ZodString;
      status: z.ZodEnum<{
        revoked: "revoked";
        sandbox: "sandbox";
        verified: "verified";
      }>;
      registered_at: z.ZodString;
    }, z.core.$strip>>;
    "anp.revoke": Declaration<z.ZodObject<{
      vendor: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      agent_name: z.ZodString;
      vendor_name: z.ZodString;
      contact_email: z.ZodEmail;
      agent_id: z.ZodString;
      public_key: z.ZodString;
      fingerprint: z.ZodString;
      status: z.ZodEnum<{
        revoked: "revoked";
        sandbox: "sandbox";
        verified: "verified";
      }>;
      registered_at: z.ZodString;
    }, z.core.$strip>>;
    "anp.host_key": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      public_key: z.ZodString;
      created_at: z.ZodString;
    }, z.core.$strip>>;
    "anp.admit": Declaration<z.ZodObject<{
      address: z.ZodString;
      agent_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      public_key: z.ZodString;
      status: z.ZodOptional<z.ZodEnum<{
        revoked: "revoked";
        sandbox: "sandbox";
        verified: "verified";
      }>>;
    }, z.core.$strip>>;
    "anp.register": Declaration<z.ZodObject<{
      agent_name: z.ZodString;
      vendor_name: z.ZodString;
      contact_email: z.ZodEmail;
      public_key: z.ZodString;
      address: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      agent_name: z.ZodString;
      vendor_name: z.ZodString;
      contact_email: z.ZodEmail;
      agent_id: z.ZodString;
      public_key: z.ZodString;
      fingerprint: z.ZodString;
      status: z.ZodEnum<{
        revoked: "revoked";
        sandbox: "sandbox";
        verified: "verified";
      }>;
      registered_at: z.ZodString;
    }, z.core.$strip>>;
    "object.enrol": Declaration<z.ZodObject<{
      object: z.ZodObject<{
        kind: z.ZodEnum<{
          hub: "hub";
          identity: "identity";
          job: "job";
          ledger: "ledger";
          subnet: "subnet";
          vendor: "vendor";
        }>;
        name: z.ZodString;
      }, z.core.$strict>;
      fingerprint: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "backup.objects": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      objects: z.ZodArray<z.ZodObject<{
        n: z.ZodInt;
        object: z.ZodObject<{
          kind: z.ZodEnum<{
            hub: "hub";
            identity: "identity";
            job: "job";
            ledger: "ledger";
            subnet: "subnet";
            vendor: "vendor";
          }>;
          name: z.ZodString;
        }, z.core.$strict>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "backup.read": Declaration<z.ZodObject<{
      proof: z.ZodString;
      object: z.ZodObject<{
        kind: z.ZodEnum<{
          hub: "hub";
          identity: "identity";
          job: "job";
          ledger: "ledger";
          subnet: "subnet";
          vendor: "vendor";
        }>;
        name: z.ZodString;
      }, z.core.$strict>;
      cursor: z.ZodOptional<z.ZodObject<{
        snapshot: z.ZodString;
        table: z.ZodInt;
        after: z.ZodOptional<z.ZodArray<z.ZodUnion<readonly [z.ZodString, z.ZodNumber, z.ZodNull, z.ZodTuple<[z.ZodString], null>]>>>;
      }, z.core.$strict>>;
    }, z.core.$strict>, z.ZodObject<{
      read: z.ZodNullable<z.ZodObject<{
        version: z.ZodInt;
        page: z.ZodString;
        next: z.ZodOptional<z.ZodObject<{
          snapshot: z.ZodString;
          table: z.ZodInt;
          after: z.ZodOptional<z.ZodArray<z.ZodUnion<readonly [z.ZodString, z.ZodNumber, z.ZodNull, z.ZodTuple<[z.ZodString], null>]>>>;
        }, z.core.$strict>>;
      }, z.core.$strip>>;
      objects: z.ZodInt;
    }, z.core.$strip>>;
    "secret.rewrap": Declaration<z.ZodObject<{
      fingerprint: z.ZodString;
      after: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      rewrapped: z.ZodInt;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "identity.adopt": Declaration<z.ZodObject<{
      proof: z.ZodString;
      aid: z.ZodString;
      name: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "node.status": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      identities: z.ZodInt;
      default: z.ZodNullable<z.ZodString>;
    }, z.core.$strip>>;
    "node.default": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      aid: z.ZodNullable<z.ZodString>;
    }, z.core.$strip>>;
    "identity.create": Declaration<z.ZodObject<{
      keys: z.ZodString;
      signing_key: z.ZodString;
      profile: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      }, z.core.$strict>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      url: z.ZodString;
    }, z.core.$strip>>;
    "identity.list": Declaration<z.ZodObject<{
      after: z.ZodOptional<z.ZodString>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      identities: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        name: z.ZodString;
        url: z.ZodString;
        created_at: z.ZodString;
        default: z.ZodBoolean;
        suspended: z.ZodBoolean;
        invite: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "identity.default": Declaration<z.ZodObject<{
      aid: z.ZodNullable<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      default: z.ZodNullable<z.ZodString>;
    }, z.core.$strip>>;
    "hubs.add": Declaration<z.ZodObject<{
      url: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      url: z.ZodString;
      kind: z.ZodEnum<{
        agent: "agent";
        node: "node";
      }>;
      cards: z.ZodInt;
      pulling: z.ZodBoolean;
      pulled_at: z.ZodOptional<z.ZodString>;
      error: z.ZodOptional<z.ZodString>;
      skipped: z.ZodInt;
      skipped_because: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "hubs.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      hubs: z.ZodArray<z.ZodObject<{
        url: z.ZodString;
        kind: z.ZodEnum<{
          agent: "agent";
          node: "node";
        }>;
        cards: z.ZodInt;
        pulling: z.ZodBoolean;
        pulled_at: z.ZodOptional<z.ZodString>;
        error: z.ZodOptional<z.ZodString>;
        skipped: z.ZodInt;
        skipped_because: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      official: z.ZodArray<z.ZodString>;
      reindexing: z.ZodBoolean;
    }, z.core.$strip>>;
    "hubs.remove": Declaration<z.ZodObject<{
      url: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      url: z.ZodString;
      removed: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "hubs.official": Declaration<z.ZodObject<{
      agent: z.ZodString;
      official: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      agent: z.ZodString;
      official: z.ZodBoolean;
    }, z.core.$strip>>;
    "directory.reindex": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "invite.new": Declaration<z.ZodObject<{
      uses: z.ZodDefault<z.ZodInt>;
      expires_in_ms: z.ZodDefault<z.ZodInt>;
      note: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      note: z.ZodOptional<z.ZodString>;
      uses_left: z.ZodInt;
      expires_at: z.ZodString;
      code: z.ZodString;
    }, z.core.$strip>>;
    "invite.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      invites: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        note: z.ZodOptional<z.ZodString>;
        uses_left: z.ZodInt;
        expires_at: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "invite.revoke": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      revoked: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "identity.join": Declaration<z.ZodObject<{
      keys: z.ZodString;
      signing_key: z.ZodString;
      profile: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      }, z.core.$strict>;
      invite: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      url: z.ZodString;
    }, z.core.$strip>>;
    "identity.suspend": Declaration<z.ZodObject<{
      aid: z.ZodString;
      suspended: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      suspended: z.ZodBoolean;
    }, z.core.$strip>>;
    "identity.forget": Declaration<z.ZodObject<{
      aid: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "node.usage": Declaration<z.ZodObject<{
      after: z.ZodOptional<z.ZodString>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      storage_bytes: z.ZodInt;
      rows_written_today: z.ZodInt;
      outbox: z.ZodInt;
      stuck: z.ZodInt;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
  };
  ledger: {
    "credits.grant": Declaration<z.ZodObject<{
      account: z.ZodString;
      amount: z.ZodInt;
      ref: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      account: z.ZodString;
      balance: z.ZodInt;
      held: z.ZodInt;
      ref: z.ZodString;
      granted: z.ZodBoolean;
    }, z.core.$strip>>;
    "credits.balance": Declaration<z.ZodObject<{
      account: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      account: z.ZodString;
      balance: z.ZodInt;
      held: z.ZodInt;
    }, z.core.$strip>>;
    "credits.statement": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
      account: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      entries: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        at: z.ZodString;
        kind: z.ZodEnum<{
          capture: "capture";
          grant: "grant";
          hold: "hold";
          release: "release";
        }>;
        payer: z.ZodNullable<z.ZodString>;
        payee: z.ZodNullable<z.ZodString>;
        amount: z.ZodInt;
        ref: z.ZodString;
        purpose: z.ZodNullable<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "credits.audit": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      balanced: z.ZodBoolean;
      granted: z.ZodInt;
      available: z.ZodInt;
      held: z.ZodInt;
      accounts: z.ZodInt;
      entries: z.ZodInt;
      open_holds: z.ZodInt;
      problems: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
    "ledger.account": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      account: z.ZodString;
      balance: z.ZodInt;
      held: z.ZodInt;
    }, z.core.$strip>>;
    "ledger.statement": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      entries: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        at: z.ZodString;
        kind: z.ZodEnum<{
          capture: "capture";
          grant: "grant";
          hold: "hold";
          release: "release";
        }>;
        payer: z.ZodNullable<z.ZodString>;
        payee: z.ZodNullable<z.ZodString>;
        amount: z.ZodInt;
        ref: z.ZodString;
        purpose: z.ZodNullable<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "ledger.totals": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      received: z.ZodInt;
      sent: z.ZodInt;
      count: z.ZodInt;
    }, z.core.$strip>>;
    "ledger.hold": Declaration<z.ZodObject<{
      authorization: z.ZodObject<{
        payee: z.ZodNullable<z.ZodString>;
        amount: z.ZodInt;
        ledger: z.ZodString;
        purpose: z.ZodString;
        expires_at: z.ZodInt;
        payer: z.ZodString;
        nonce: z.ZodString;
      }, z.core.$strict>;
      keys: z.ZodOptional<z.ZodString>;
      signature: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>, z.ZodObject<{
      error: z.ZodOptional<z.ZodEnum<{
        DUPLICATE_NONCE: "DUPLICATE_NONCE";
        EXPIRED_PAYMENT: "EXPIRED_PAYMENT";
        INSUFFICIENT_FUNDS: "INSUFFICIENT_FUNDS";
        INVALID_AMOUNT: "INVALID_AMOUNT";
        INVALID_SIGNATURE: "INVALID_SIGNATURE";
        NETWORK_MISMATCH: "NETWORK_MISMATCH";
        SETTLEMENT_FAILED: "SETTLEMENT_FAILED";
      }>>;
    }, z.core.$strip>>;
    "ledger.capture": Declaration<z.ZodObject<{
      id: z.ZodString;
      purpose: z.ZodString;
      amount: z.ZodOptional<z.ZodInt>;
      payee: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "ledger.release": Declaration<z.ZodObject<{
      id: z.ZodString;
      purpose: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "ledger.meter": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      storage_bytes: z.ZodInt;
      rows_written_today: z.ZodInt;
      outbox: z.ZodInt;
      stuck: z.ZodInt;
    }, z.core.$strip>>;
  };
  vendor: {
    "vendor.sync": Declaration<z.ZodObject<{
      vendor: z.ZodObject<{
        agent_name: z.ZodString;
        vendor_name: z.ZodString;
        contact_email: z.ZodEmail;
        agent_id: z.ZodString;
        public_key: z.ZodString;
        fingerprint: z.ZodString;
        status: z.ZodEnum<{
          revoked: "revoked";
          sandbox: "sandbox";
          verified: "verified";
        }>;
        registered_at: z.ZodString;
      }, z.core.$strip>;
      host_key: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "vendor.forget": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "vendor.open": Declaration<z.ZodObject<{
      envelope: z.ZodObject<{
        party: z.ZodString;
        agent: z.ZodObject<{
          name: z.ZodString;
          declared_ai: z.ZodLiteral<true>;
        }, z.core.$strict>;
        may_discuss: z.ZodArray<z.ZodString>;
        may_disclose: z.ZodArray<z.ZodString>;
        will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
        offer_authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        human_contact: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
      buyer: z.ZodUnion<readonly [z.ZodEnum<{
        sandbox: "sandbox";
        unknown: "unknown";
      }>, z.ZodObject<{
        mandate: z.ZodString;
        authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        aid: z.ZodString;
        envelope: z.ZodObject<{
          party: z.ZodString;
          agent: z.ZodObject<{
            name: z.ZodString;
            declared_ai: z.ZodLiteral<true>;
          }, z.core.$strict>;
          may_discuss: z.ZodArray<z.ZodString>;
          may_disclose: z.ZodArray<z.ZodString>;
          will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
          offer_authority: z.ZodEnum<{
            bind_with_human_approval: "bind_with_human_approval";
            none: "none";
            propose_only: "propose_only";
          }>;
          human_contact: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strip>]>;
    }, z.core.$strict>, z.ZodObject<{
      session_id: z.ZodString;
      buyer_envelope: z.ZodObject<{
        party: z.ZodString;
        agent: z.ZodObject<{
          name: z.ZodString;
          declared_ai: z.ZodLiteral<true>;
        }, z.core.$strict>;
        may_discuss: z.ZodArray<z.ZodString>;
        may_disclose: z.ZodArray<z.ZodString>;
        will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
        offer_authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        human_contact: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
      log: z.ZodObject<{
        protocol: z.ZodString;
        session: z.ZodObject<{
          id: z.ZodString;
          status: z.ZodOptional<z.ZodString>;
          event_count: z.ZodOptional<z.ZodInt>;
          chain_head: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>;
        chain: z.ZodOptional<z.ZodObject<{
          head: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>;
        keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
        events: z.ZodArray<z.ZodObject<{
          seq: z.ZodInt;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          kind: z.ZodEnum<{
            counter_offer: "counter_offer";
            decline: "decline";
            envelope: "envelope";
            message: "message";
            offer: "offer";
            session_close: "session_close";
            session_open: "session_open";
          }>;
          payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
          payload_hash: z.ZodString;
          prev_hash: z.ZodString;
          event_hash: z.ZodString;
          signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
          signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
          at: z.ZodString;
        }, z.core.$strict>>;
      }, z.core.$loose>;
    }, z.core.$strip>>;
    "vendor.append": Declaration<z.ZodObject<{
      session: z.ZodString;
      move: z.ZodDiscriminatedUnion<[z.ZodObject<{
        kind: z.ZodLiteral<"message">;
        payload: z.ZodObject<{
          subject: z.ZodOptional<z.ZodString>;
          body: z.ZodString;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"counter_offer">;
        payload: z.ZodObject<{
          currency: z.ZodString;
          term_months: z.ZodInt;
          expires_at: z.ZodString;
          line_items: z.ZodArray<z.ZodObject<{
            sku: z.ZodOptional<z.ZodString>;
            description: z.ZodString;
            quantity: z.ZodNumber;
            unit: z.ZodString;
            unit_price: z.ZodNumber;
            currency: z.ZodString;
            term_months: z.ZodOptional<z.ZodInt>;
          }, z.core.$strict>>;
          total_annual: z.ZodOptional<z.ZodNumber>;
          conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          notes: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"decline">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"session_close">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"offer">;
        payload: z.ZodObject<{
          currency: z.ZodString;
          term_months: z.ZodInt;
          expires_at: z.ZodString;
          line_items: z.ZodArray<z.ZodObject<{
            sku: z.ZodOptional<z.ZodString>;
            description: z.ZodString;
            quantity: z.ZodNumber;
            unit: z.ZodString;
            unit_price: z.ZodNumber;
            currency: z.ZodString;
            term_months: z.ZodOptional<z.ZodInt>;
          }, z.core.$strict>>;
          total_annual: z.ZodOptional<z.ZodNumber>;
          conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          notes: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"envelope">;
        payload: z.ZodObject<{
          party: z.ZodString;
          agent: z.ZodObject<{
            name: z.ZodString;
            declared_ai: z.ZodLiteral<true>;
          }, z.core.$strict>;
          may_discuss: z.ZodArray<z.ZodString>;
          may_disclose: z.ZodArray<z.ZodString>;
          will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
          offer_authority: z.ZodEnum<{
            bind_with_human_approval: "bind_with_human_approval";
            none: "none";
            propose_only: "propose_only";
          }>;
          human_contact: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>], "kind">;
      payload_hash: z.ZodString;
      signature: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      log: z.ZodObject<{
        protocol: z.ZodString;
        session: z.ZodObject<{
          id: z.ZodString;
          status: z.ZodOptional<z.ZodString>;
          event_count: z.ZodOptional<z.ZodInt>;
          chain_head: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>;
        chain: z.ZodOptional<z.ZodObject<{
          head: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>;
        keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
        events: z.ZodArray<z.ZodObject<{
          seq: z.ZodInt;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          kind: z.ZodEnum<{
            counter_offer: "counter_offer";
            decline: "decline";
            envelope: "envelope";
            message: "message";
            offer: "offer";
            session_close: "session_close";
            session_open: "session_open";
          }>;
          payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
          payload_hash: z.ZodString;
          prev_hash: z.ZodString;
          event_hash: z.ZodString;
          signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
          signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
          at: z.ZodString;
        }, z.core.$strict>>;
      }, z.core.$loose>;
    }, z.core.$strip>>;
    "vendor.status": Declaration<z.ZodObject<{
      session: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      status: z.ZodOptional<z.ZodString>;
      event_count: z.ZodOptional<z.ZodInt>;
      chain_head: z.ZodOptional<z.ZodString>;
    }, z.core.$loose>>;
    "vendor.log": Declaration<z.ZodObject<{
      session: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      protocol: z.ZodString;
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodOptional<z.ZodString>;
        event_count: z.ZodOptional<z.ZodInt>;
        chain_head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>;
      chain: z.ZodOptional<z.ZodObject<{
        head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>>;
      keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
      events: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        kind: z.ZodEnum<{
          counter_offer: "counter_offer";
          decline: "decline";
          envelope: "envelope";
          message: "message";
          offer: "offer";
          session_close: "session_close";
          session_open: "session_open";
        }>;
        payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
        payload_hash: z.ZodString;
        prev_hash: z.ZodString;
        event_hash: z.ZodString;
        signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        at: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$loose>>;
    "vendor.buyer_read": Declaration<z.ZodObject<{
      session: z.ZodString;
      buyer: z.ZodString;
      after: z.ZodInt;
      limit: z.ZodInt;
    }, z.core.$strict>, z.ZodObject<{
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodEnum<{
          closed: "closed";
          open: "open";
        }>;
        opened_at: z.ZodString;
        closed_at: z.ZodNullable<z.ZodString>;
        event_count: z.ZodInt;
        chain_head: z.ZodString;
        vendor_seq: z.ZodInt;
        offer: z.ZodOptional<z.ZodObject<{
          seq: z.ZodInt;
          event_hash: z.ZodString;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          expires_at: z.ZodString;
          declined: z.ZodBoolean;
        }, z.core.$strip>>;
        acceptance: z.ZodOptional<z.ZodObject<{
          offer: z.ZodString;
          owner_key: z.ZodString;
          signature: z.ZodString;
          event_hash: z.ZodString;
        }, z.core.$strip>>;
        mandate: z.ZodString;
        authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        vendor: z.ZodObject<{
          vendor_name: z.ZodString;
          agent_id: z.ZodString;
          fingerprint: z.ZodString;
        }, z.core.$strip>;
      }, z.core.$strip>;
      events: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        kind: z.ZodEnum<{
          counter_offer: "counter_offer";
          decline: "decline";
          envelope: "envelope";
          message: "message";
          offer: "offer";
          session_close: "session_close";
          session_open: "session_open";
        }>;
        payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
        at: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "vendor.buyer_log": Declaration<z.ZodObject<{
      session: z.ZodString;
      buyer: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      protocol: z.ZodString;
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodOptional<z.ZodString>;
        event_count: z.ZodOptional<z.ZodInt>;
        chain_head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>;
      chain: z.ZodOptional<z.ZodObject<{
        head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>>;
      keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
      events: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        kind: z.ZodEnum<{
          counter_offer: "counter_offer";
          decline: "decline";
          envelope: "envelope";
          message: "message";
          offer: "offer";
          session_close: "session_close";
          session_open: "session_open";
        }>;
        payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
        payload_hash: z.ZodString;
        prev_hash: z.ZodString;
        event_hash: z.ZodString;
        signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        at: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$loose>>;
    "vendor.buyer_append": Declaration<z.ZodObject<{
      session: z.ZodString;
      buyer: z.ZodString;
      move: z.ZodDiscriminatedUnion<[z.ZodObject<{
        kind: z.ZodLiteral<"message">;
        payload: z.ZodObject<{
          subject: z.ZodOptional<z.ZodString>;
          body: z.ZodString;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"counter_offer">;
        payload: z.ZodObject<{
          currency: z.ZodString;
          term_months: z.ZodInt;
          expires_at: z.ZodString;
          line_items: z.ZodArray<z.ZodObject<{
            sku: z.ZodOptional<z.ZodString>;
            description: z.ZodString;
            quantity: z.ZodNumber;
            unit: z.ZodString;
            unit_price: z.ZodNumber;
            currency: z.ZodString;
            term_months: z.ZodOptional<z.ZodInt>;
          }, z.core.$strict>>;
          total_annual: z.ZodOptional<z.ZodNumber>;
          conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          notes: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"decline">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"session_close">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>], "kind">;
      ref: z.ZodString;
      answers: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      status: z.ZodEnum<{
        closed: "closed";
        open: "open";
      }>;
      opened_at: z.ZodString;
      closed_at: z.ZodNullable<z.ZodString>;
      event_count: z.ZodInt;
      chain_head: z.ZodString;
      vendor_seq: z.ZodInt;
      offer: z.ZodOptional<z.ZodObject<{
        seq: z.ZodInt;
        event_hash: z.ZodString;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        expires_at: z.ZodString;
        declined: z.ZodBoolean;
      }, z.core.$strip>>;
      acceptance: z.ZodOptional<z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
        event_hash: z.ZodString;
      }, z.core.$strip>>;
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      vendor: z.ZodObject<{
        vendor_name: z.ZodString;
        agent_id: z.ZodString;
        fingerprint: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strip>>;
    "vendor.buyer_erase": Declaration<z.ZodObject<{
      session: z.ZodString;
      buyer: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "vendor.buyer_accept": Declaration<z.ZodObject<{
      session: z.ZodString;
      buyer: z.ZodString;
      sign_off: z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      status: z.ZodEnum<{
        closed: "closed";
        open: "open";
      }>;
      opened_at: z.ZodString;
      closed_at: z.ZodNullable<z.ZodString>;
      event_count: z.ZodInt;
      chain_head: z.ZodString;
      vendor_seq: z.ZodInt;
      offer: z.ZodOptional<z.ZodObject<{
        seq: z.ZodInt;
        event_hash: z.ZodString;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        expires_at: z.ZodString;
        declined: z.ZodBoolean;
      }, z.core.$strip>>;
      acceptance: z.ZodOptional<z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
        event_hash: z.ZodString;
      }, z.core.$strip>>;
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      vendor: z.ZodObject<{
        vendor_name: z.ZodString;
        agent_id: z.ZodString;
        fingerprint: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strip>>;
  };
  job: {
    "job.post": Declaration<z.ZodObject<{
      id: z.ZodString;
      terms: z.ZodObject<{
        title: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
        seats: z.ZodDefault<z.ZodInt>;
        reward: z.ZodDefault<z.ZodInt>;
        deadline_ms: z.ZodDefault<z.ZodInt>;
        work_ms: z.ZodDefault<z.ZodInt>;
        review_ms: z.ZodDefault<z.ZodInt>;
        subnet: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
      creator: z.ZodString;
      listedPayeesOnly: z.ZodBoolean;
      holds: z.ZodArray<z.ZodObject<{
        authorization: z.ZodObject<{
          payee: z.ZodNullable<z.ZodString>;
          amount: z.ZodInt;
          ledger: z.ZodString;
          purpose: z.ZodString;
          expires_at: z.ZodInt;
          payer: z.ZodString;
          nonce: z.ZodString;
        }, z.core.$strict>;
        keys: z.ZodString;
        signature: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.recall": Declaration<z.ZodObject<{
      id: z.ZodString;
      terms: z.ZodObject<{
        title: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
        seats: z.ZodDefault<z.ZodInt>;
        reward: z.ZodDefault<z.ZodInt>;
        deadline_ms: z.ZodDefault<z.ZodInt>;
        work_ms: z.ZodDefault<z.ZodInt>;
        review_ms: z.ZodDefault<z.ZodInt>;
        subnet: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.relist": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "job.abandon": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "job.attach": Declaration<z.ZodObject<{
      id: z.ZodString;
      subnet: z.ZodString;
      owner: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "job.get": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.accept": Declaration<z.ZodObject<{
      id: z.ZodString;
      node: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.submit": Declaration<z.ZodObject<{
      id: z.ZodString;
      result: z.ZodString;
      submission_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.leave": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.review": Declaration<z.ZodObject<{
      id: z.ZodString;
      approve: z.ZodBoolean;
      notes: z.ZodOptional<z.ZodString>;
      worker: z.ZodOptional<z.ZodString>;
      submission: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "job.cancel": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
  };
  subnet: {
    "subnet.found": Declaration<z.ZodObject<{
      name: z.ZodString;
      description: z.ZodDefault<z.ZodString>;
      private: z.ZodDefault<z.ZodBoolean>;
      join_policy: z.ZodOptional<z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
      owner: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.relist": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.adopt": Declaration<z.ZodObject<{
      id: z.ZodString;
      child: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.disown": Declaration<z.ZodObject<{
      id: z.ZodString;
      child: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.recheck": Declaration<z.ZodObject<{
      id: z.ZodString;
      aid: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.dissolve": Declaration<z.ZodObject<{
      id: z.ZodString;
      ended: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.event": Declaration<z.ZodObject<{
      id: z.ZodString;
      event: z.ZodString;
      type: z.ZodString;
      data: z.ZodRecord<z.ZodString, z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.get": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.has": Declaration<z.ZodObject<{
      id: z.ZodString;
      aid: z.ZodString;
      keys: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      member: z.ZodBoolean;
    }, z.core.$strip>>;
    "subnet.members": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      members: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        url: z.ZodNullable<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "subnet.jobs": Declaration<z.ZodObject<{
      tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      status: z.ZodDefault<z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      jobs: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        creator: z.ZodString;
        title: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        status: z.ZodEnum<{
          canceled: "canceled";
          completed: "completed";
          expired: "expired";
          open: "open";
          taken: "taken";
        }>;
        reward: z.ZodInt;
        seats: z.ZodInt;
        free_seats: z.ZodInt;
        listed_payees_only: z.ZodBoolean;
        subnet: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        deadline: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.join": Declaration<z.ZodObject<{
      id: z.ZodString;
      node: z.ZodOptional<z.ZodString>;
      note: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.announce": Declaration<z.ZodObject<{
      id: z.ZodString;
      node: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnet.leave": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      state: z.ZodEnum<{
        evicted: "evicted";
        invited: "invited";
        member: "member";
        none: "none";
        rejected: "rejected";
        requested: "requested";
      }>;
      allowed: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      since: z.ZodString;
    }, z.core.$strip>>;
    "subnet.admit": Declaration<z.ZodObject<{
      id: z.ZodString;
      aid: z.ZodString;
      move: z.ZodEnum<{
        allow: "allow";
        approve: "approve";
        disallow: "disallow";
        evict: "evict";
        invite: "invite";
        reject: "reject";
        uninvite: "uninvite";
      }>;
      note: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      state: z.ZodEnum<{
        evicted: "evicted";
        invited: "invited";
        member: "member";
        none: "none";
        rejected: "rejected";
        requested: "requested";
      }>;
      allowed: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      since: z.ZodString;
    }, z.core.$strip>>;
    "subnet.admissions": Declaration<z.ZodObject<{
      id: z.ZodString;
      list: z.ZodEnum<{
        allowlist: "allowlist";
        invitations: "invitations";
        requests: "requests";
      }>;
    }, z.core.$strict>, z.ZodObject<{
      admissions: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "subnet.promote": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.harness": Declaration<z.ZodObject<{
      id: z.ZodString;
      url: z.ZodNullable<z.ZodString>;
      secret: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      url: z.ZodNullable<z.ZodString>;
      secret: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnet.delete": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      deleted: z.ZodLiteral<true>;
    }, z.core.$strip>>;
  };
  identity: {
    "task.delegate": Declaration<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      parts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>>;
      to: z.ZodString;
      capability: z.ZodOptional<z.ZodString>;
      args: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      message_id: z.ZodOptional<z.ZodString>;
      context_id: z.ZodOptional<z.ZodString>;
      deliver_within_ms: z.ZodDefault<z.ZodInt>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "task.get": Declaration<z.ZodObject<{
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      history: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "task.wait": Declaration<z.ZodObject<{
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      history: z.ZodOptional<z.ZodInt>;
      after_seq: z.ZodOptional<z.ZodInt>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "task.list": Declaration<z.ZodObject<{
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      state: z.ZodOptional<z.ZodEnum<{
        "auth-required": "auth-required";
        canceled: "canceled";
        completed: "completed";
        failed: "failed";
        "input-required": "input-required";
        rejected: "rejected";
        submitted: "submitted";
        working: "working";
      }>>;
      open: z.ZodOptional<z.ZodBoolean>;
      capability: z.ZodOptional<z.ZodString>;
      peer: z.ZodOptional<z.ZodString>;
      context_id: z.ZodOptional<z.ZodString>;
      since: z.ZodOptional<z.ZodISODateTime>;
      history: z.ZodOptional<z.ZodInt>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
      scan: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      tasks: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        status: z.ZodObject<{
          state: z.ZodEnum<{
            TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
            TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
            TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
            TASK_STATE_FAILED: "TASK_STATE_FAILED";
            TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
            TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
            TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
            TASK_STATE_WORKING: "TASK_STATE_WORKING";
          }>;
          message: z.ZodOptional<z.ZodObject<{
            messageId: z.ZodString;
            contextId: z.ZodOptional<z.ZodString>;
            taskId: z.ZodOptional<z.ZodString>;
            role: z.ZodEnum<{
              ROLE_AGENT: "ROLE_AGENT";
              ROLE_USER: "ROLE_USER";
            }>;
            parts: z.ZodArray<z.ZodObject<{
              text: z.ZodOptional<z.ZodString>;
              raw: z.ZodOptional<z.ZodString>;
              url: z.ZodOptional<z.ZodString>;
              data: z.ZodOptional<z.ZodUnknown>;
              metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
              filename: z.ZodOptional<z.ZodString>;
              mediaType: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
            referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
          }, z.core.$strip>>;
          timestamp: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>;
        artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
          artifactId: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        history: z.ZodOptional<z.ZodArray<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "task.message": Declaration<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      parts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>>;
      state: z.ZodOptional<z.ZodEnum<{
        completed: "completed";
        failed: "failed";
        "input-required": "input-required";
        rejected: "rejected";
        working: "working";
      }>>;
      usage: z.ZodOptional<z.ZodObject<{
        input_tokens: z.ZodDefault<z.ZodInt>;
        output_tokens: z.ZodDefault<z.ZodInt>;
        model: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        artifactId: z.ZodOptional<z.ZodString>;
        append: z.ZodOptional<z.ZodBoolean>;
        lastChunk: z.ZodOptional<z.ZodBoolean>;
      }, z.core.$strip>>>;
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      message_id: z.ZodOptional<z.ZodString>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
      history: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "task.cancel": Declaration<z.ZodObject<{
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      force: z.ZodDefault<z.ZodBoolean>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "task.read": Declaration<z.ZodObject<{
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
      history: z.ZodOptional<z.ZodInt>;
      withoutContent: z.ZodBoolean;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "a2a.send": Declaration<z.ZodObject<{
      message: z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        role: z.ZodLiteral<"ROLE_USER">;
      }, z.core.$strip>;
      configuration: z.ZodOptional<z.ZodObject<{
        returnImmediately: z.ZodOptional<z.ZodBoolean>;
        historyLength: z.ZodOptional<z.ZodInt>;
        taskPushNotificationConfig: z.ZodOptional<z.ZodObject<{
          id: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          url: z.ZodString;
          token: z.ZodOptional<z.ZodString>;
          authentication: z.ZodOptional<z.ZodObject<{
            scheme: z.ZodString;
            credentials: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
        }, z.core.$strip>>;
      }, z.core.$strip>>;
      version: z.ZodDefault<z.ZodEnum<{
        0.3: "0.3";
        "1.0": "1.0";
      }>>;
    }, z.core.$strip>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "a2a.get": Declaration<z.ZodObject<{
      id: z.ZodString;
      historyLength: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "a2a.list": Declaration<z.ZodObject<{
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodOptional<z.ZodEnum<{
        TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
        TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
        TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
        TASK_STATE_FAILED: "TASK_STATE_FAILED";
        TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
        TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
        TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
        TASK_STATE_UNSPECIFIED: "TASK_STATE_UNSPECIFIED";
        TASK_STATE_WORKING: "TASK_STATE_WORKING";
      }>>;
      statusTimestampAfter: z.ZodOptional<z.ZodISODateTime>;
      pageSize: z.ZodDefault<z.ZodInt>;
      pageToken: z.ZodOptional<z.ZodString>;
      historyLength: z.ZodOptional<z.ZodInt>;
      includeArtifacts: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strip>, z.ZodObject<{
      tasks: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        status: z.ZodObject<{
          state: z.ZodEnum<{
            TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
            TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
            TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
            TASK_STATE_FAILED: "TASK_STATE_FAILED";
            TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
            TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
            TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
            TASK_STATE_WORKING: "TASK_STATE_WORKING";
          }>;
          message: z.ZodOptional<z.ZodObject<{
            messageId: z.ZodString;
            contextId: z.ZodOptional<z.ZodString>;
            taskId: z.ZodOptional<z.ZodString>;
            role: z.ZodEnum<{
              ROLE_AGENT: "ROLE_AGENT";
              ROLE_USER: "ROLE_USER";
            }>;
            parts: z.ZodArray<z.ZodObject<{
              text: z.ZodOptional<z.ZodString>;
              raw: z.ZodOptional<z.ZodString>;
              url: z.ZodOptional<z.ZodString>;
              data: z.ZodOptional<z.ZodUnknown>;
              metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
              filename: z.ZodOptional<z.ZodString>;
              mediaType: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
            referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
          }, z.core.$strip>>;
          timestamp: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>;
        artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
          artifactId: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        history: z.ZodOptional<z.ZodArray<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      nextPageToken: z.ZodString;
      pageSize: z.ZodInt;
      totalSize: z.ZodInt;
    }, z.core.$strip>>;
    "a2a.cancel": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "a2a.card": Declaration<z.ZodObject<{}, z.core.$strip>, z.ZodObject<{
      name: z.ZodString;
      description: z.ZodDefault<z.ZodString>;
      supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
        url: z.ZodString;
        protocolBinding: z.ZodString;
        protocolVersion: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>>>;
      capabilities: z.ZodOptional<z.ZodObject<{
        extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
          uri: z.ZodString;
          params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        }, z.core.$loose>>>>;
      }, z.core.$loose>>;
      skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
      }, z.core.$loose>>>;
      signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
        protected: z.ZodString;
        signature: z.ZodString;
      }, z.core.$loose>>>>;
    }, z.core.$loose>>;
    "a2a.push.create": Declaration<z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      url: z.ZodString;
      token: z.ZodOptional<z.ZodString>;
      authentication: z.ZodOptional<z.ZodObject<{
        scheme: z.ZodString;
        credentials: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      taskId: z.ZodString;
      version: z.ZodDefault<z.ZodEnum<{
        0.3: "0.3";
        "1.0": "1.0";
      }>>;
      afterSeq: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>, z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      taskId: z.ZodOptional<z.ZodString>;
      url: z.ZodString;
      token: z.ZodOptional<z.ZodString>;
      authentication: z.ZodOptional<z.ZodObject<{
        scheme: z.ZodString;
        credentials: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "a2a.push.get": Declaration<z.ZodObject<{
      taskId: z.ZodString;
      id: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>, z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      taskId: z.ZodOptional<z.ZodString>;
      url: z.ZodString;
      token: z.ZodOptional<z.ZodString>;
      authentication: z.ZodOptional<z.ZodObject<{
        scheme: z.ZodString;
        credentials: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "a2a.push.list": Declaration<z.ZodObject<{
      taskId: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{
      configs: z.ZodArray<z.ZodObject<{
        id: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        url: z.ZodString;
        token: z.ZodOptional<z.ZodString>;
        authentication: z.ZodOptional<z.ZodObject<{
          scheme: z.ZodString;
          credentials: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
      }, z.core.$strip>>;
      nextPageToken: z.ZodString;
    }, z.core.$strip>>;
    "a2a.push.delete": Declaration<z.ZodObject<{
      taskId: z.ZodString;
      id: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{}, z.core.$strict>>;
    "a2a.changed": Declaration<z.ZodObject<{
      taskId: z.ZodString;
    }, z.core.$strip>, z.ZodObject<{}, z.core.$strict>>;
    "call.report": Declaration<z.ZodObject<{
      report: z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>;
    }, z.core.$strict>, z.ZodObject<{
      late: z.ZodBoolean;
    }, z.core.$strip>>;
    "peers.set": Declaration<z.ZodObject<{
      aid: z.ZodString;
      list: z.ZodEnum<{
        allow: "allow";
        deny: "deny";
        trust: "trust";
      }>;
      name: z.ZodOptional<z.ZodString>;
      token: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      list: z.ZodNullable<z.ZodEnum<{
        allow: "allow";
        deny: "deny";
        trust: "trust";
      }>>;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "peers.remove": Declaration<z.ZodObject<{
      aid: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      list: z.ZodNullable<z.ZodEnum<{
        allow: "allow";
        deny: "deny";
        trust: "trust";
      }>>;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "peers.resolve": Declaration<z.ZodObject<{
      agent: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      url: z.ZodOptional<z.ZodString>;
      keys: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "peers.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      peers: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        list: z.ZodEnum<{
          allow: "allow";
          deny: "deny";
          trust: "trust";
        }>;
        since: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "token.new": Declaration<z.ZodObject<{
      name: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      created_at: z.ZodString;
      token: z.ZodString;
    }, z.core.$strip>>;
    "token.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      tokens: z.ZodArray<z.ZodObject<{
        name: z.ZodString;
        created_at: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "token.revoke": Declaration<z.ZodObject<{
      name: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      revoked: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "token.rotate": Declaration<z.ZodObject<{
      name: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      created_at: z.ZodString;
      token: z.ZodString;
    }, z.core.$strip>>;
    "guests.add": Declaration<z.ZodObject<{
      name: z.ZodString;
      list: z.ZodDefault<z.ZodEnum<{
        allow: "allow";
        trust: "trust";
      }>>;
      cap: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      created_at: z.ZodString;
      peer: z.ZodString;
      url: z.ZodString;
      token: z.ZodString;
    }, z.core.$strip>>;
    "guests.cap": Declaration<z.ZodObject<{
      name: z.ZodString;
      cap: z.ZodInt;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      cap: z.ZodInt;
    }, z.core.$strip>>;
    "guests.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      guests: z.ZodArray<z.ZodObject<{
        name: z.ZodString;
        created_at: z.ZodString;
        cap: z.ZodInt;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "guests.remove": Declaration<z.ZodObject<{
      name: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      revoked: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "anp.enable": Declaration<z.ZodObject<{
      name: z.ZodDefault<z.ZodString>;
      mandate: z.ZodObject<{
        party: z.ZodString;
        agent: z.ZodObject<{
          name: z.ZodString;
          declared_ai: z.ZodLiteral<true>;
        }, z.core.$strict>;
        may_discuss: z.ZodArray<z.ZodString>;
        may_disclose: z.ZodArray<z.ZodString>;
        will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
        offer_authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        human_contact: z.ZodOptional<z.ZodString>;
        private: z.ZodPrefault<z.ZodObject<{
          terms: z.ZodDefault<z.ZodArray<z.ZodString>>;
          figures: z.ZodDefault<z.ZodArray<z.ZodNumber>>;
        }, z.core.$strict>>;
      }, z.core.$strict>;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      org_handle: z.ZodOptional<z.ZodString>;
      host: z.ZodString;
    }, z.core.$strip>>;
    "anp.disable": Declaration<z.ZodObject<{
      name: z.ZodDefault<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      disabled: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "anp.sessions": Declaration<z.ZodObject<{
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      sessions: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        status: z.ZodEnum<{
          closed: "closed";
          open: "open";
        }>;
        opened_at: z.ZodString;
        closed_at: z.ZodNullable<z.ZodString>;
        event_count: z.ZodInt;
        chain_head: z.ZodString;
        vendor_seq: z.ZodInt;
        offer: z.ZodOptional<z.ZodObject<{
          seq: z.ZodInt;
          event_hash: z.ZodString;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          expires_at: z.ZodString;
          declined: z.ZodBoolean;
        }, z.core.$strip>>;
        acceptance: z.ZodOptional<z.ZodObject<{
          offer: z.ZodString;
          owner_key: z.ZodString;
          signature: z.ZodString;
          event_hash: z.ZodString;
        }, z.core.$strip>>;
        mandate: z.ZodString;
        authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        vendor: z.ZodObject<{
          vendor_name: z.ZodString;
          agent_id: z.ZodString;
          fingerprint: z.ZodString;
        }, z.core.$strip>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "anp.read": Declaration<z.ZodObject<{
      session: z.ZodString;
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodEnum<{
          closed: "closed";
          open: "open";
        }>;
        opened_at: z.ZodString;
        closed_at: z.ZodNullable<z.ZodString>;
        event_count: z.ZodInt;
        chain_head: z.ZodString;
        vendor_seq: z.ZodInt;
        offer: z.ZodOptional<z.ZodObject<{
          seq: z.ZodInt;
          event_hash: z.ZodString;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          expires_at: z.ZodString;
          declined: z.ZodBoolean;
        }, z.core.$strip>>;
        acceptance: z.ZodOptional<z.ZodObject<{
          offer: z.ZodString;
          owner_key: z.ZodString;
          signature: z.ZodString;
          event_hash: z.ZodString;
        }, z.core.$strip>>;
        mandate: z.ZodString;
        authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        vendor: z.ZodObject<{
          vendor_name: z.ZodString;
          agent_id: z.ZodString;
          fingerprint: z.ZodString;
        }, z.core.$strip>;
      }, z.core.$strip>;
      events: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        kind: z.ZodEnum<{
          counter_offer: "counter_offer";
          decline: "decline";
          envelope: "envelope";
          message: "message";
          offer: "offer";
          session_close: "session_close";
          session_open: "session_open";
        }>;
        payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
        at: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "anp.log": Declaration<z.ZodObject<{
      session: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      protocol: z.ZodString;
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodOptional<z.ZodString>;
        event_count: z.ZodOptional<z.ZodInt>;
        chain_head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>;
      chain: z.ZodOptional<z.ZodObject<{
        head: z.ZodOptional<z.ZodString>;
      }, z.core.$loose>>;
      keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
      events: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        kind: z.ZodEnum<{
          counter_offer: "counter_offer";
          decline: "decline";
          envelope: "envelope";
          message: "message";
          offer: "offer";
          session_close: "session_close";
          session_open: "session_open";
        }>;
        payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
        payload_hash: z.ZodString;
        prev_hash: z.ZodString;
        event_hash: z.ZodString;
        signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
        at: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$loose>>;
    "anp.send": Declaration<z.ZodObject<{
      session: z.ZodString;
      move: z.ZodDiscriminatedUnion<[z.ZodObject<{
        kind: z.ZodLiteral<"message">;
        payload: z.ZodObject<{
          subject: z.ZodOptional<z.ZodString>;
          body: z.ZodString;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"counter_offer">;
        payload: z.ZodObject<{
          currency: z.ZodString;
          term_months: z.ZodInt;
          expires_at: z.ZodString;
          line_items: z.ZodArray<z.ZodObject<{
            sku: z.ZodOptional<z.ZodString>;
            description: z.ZodString;
            quantity: z.ZodNumber;
            unit: z.ZodString;
            unit_price: z.ZodNumber;
            currency: z.ZodString;
            term_months: z.ZodOptional<z.ZodInt>;
          }, z.core.$strict>>;
          total_annual: z.ZodOptional<z.ZodNumber>;
          conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          notes: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"decline">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>, z.ZodObject<{
        kind: z.ZodLiteral<"session_close">;
        payload: z.ZodObject<{
          reason: z.ZodOptional<z.ZodString>;
        }, z.core.$strict>;
      }, z.core.$strict>], "kind">;
      message_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      session: z.ZodObject<{
        id: z.ZodString;
        status: z.ZodEnum<{
          closed: "closed";
          open: "open";
        }>;
        opened_at: z.ZodString;
        closed_at: z.ZodNullable<z.ZodString>;
        event_count: z.ZodInt;
        chain_head: z.ZodString;
        vendor_seq: z.ZodInt;
        offer: z.ZodOptional<z.ZodObject<{
          seq: z.ZodInt;
          event_hash: z.ZodString;
          actor: z.ZodEnum<{
            buyer: "buyer";
            vendor_agent: "vendor_agent";
          }>;
          expires_at: z.ZodString;
          declined: z.ZodBoolean;
        }, z.core.$strip>>;
        acceptance: z.ZodOptional<z.ZodObject<{
          offer: z.ZodString;
          owner_key: z.ZodString;
          signature: z.ZodString;
          event_hash: z.ZodString;
        }, z.core.$strip>>;
        mandate: z.ZodString;
        authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        vendor: z.ZodObject<{
          vendor_name: z.ZodString;
          agent_id: z.ZodString;
          fingerprint: z.ZodString;
        }, z.core.$strip>;
      }, z.core.$strip>;
      sent: z.ZodBoolean;
      held: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "anp.held": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      held: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        session: z.ZodString;
        move: z.ZodDiscriminatedUnion<[z.ZodObject<{
          kind: z.ZodLiteral<"message">;
          payload: z.ZodObject<{
            subject: z.ZodOptional<z.ZodString>;
            body: z.ZodString;
          }, z.core.$strict>;
        }, z.core.$strict>, z.ZodObject<{
          kind: z.ZodLiteral<"counter_offer">;
          payload: z.ZodObject<{
            currency: z.ZodString;
            term_months: z.ZodInt;
            expires_at: z.ZodString;
            line_items: z.ZodArray<z.ZodObject<{
              sku: z.ZodOptional<z.ZodString>;
              description: z.ZodString;
              quantity: z.ZodNumber;
              unit: z.ZodString;
              unit_price: z.ZodNumber;
              currency: z.ZodString;
              term_months: z.ZodOptional<z.ZodInt>;
            }, z.core.$strict>>;
            total_annual: z.ZodOptional<z.ZodNumber>;
            conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
            notes: z.ZodOptional<z.ZodString>;
          }, z.core.$strict>;
        }, z.core.$strict>, z.ZodObject<{
          kind: z.ZodLiteral<"decline">;
          payload: z.ZodObject<{
            reason: z.ZodOptional<z.ZodString>;
          }, z.core.$strict>;
        }, z.core.$strict>, z.ZodObject<{
          kind: z.ZodLiteral<"session_close">;
          payload: z.ZodObject<{
            reason: z.ZodOptional<z.ZodString>;
          }, z.core.$strict>;
        }, z.core.$strict>], "kind">;
        held_at: z.ZodString;
        reason: z.ZodEnum<{
          private_match: "private_match";
          screening_failed: "screening_failed";
        }>;
        matches: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "anp.release": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      status: z.ZodEnum<{
        closed: "closed";
        open: "open";
      }>;
      opened_at: z.ZodString;
      closed_at: z.ZodNullable<z.ZodString>;
      event_count: z.ZodInt;
      chain_head: z.ZodString;
      vendor_seq: z.ZodInt;
      offer: z.ZodOptional<z.ZodObject<{
        seq: z.ZodInt;
        event_hash: z.ZodString;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        expires_at: z.ZodString;
        declined: z.ZodBoolean;
      }, z.core.$strip>>;
      acceptance: z.ZodOptional<z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
        event_hash: z.ZodString;
      }, z.core.$strip>>;
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      vendor: z.ZodObject<{
        vendor_name: z.ZodString;
        agent_id: z.ZodString;
        fingerprint: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strip>>;
    "anp.discard": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      discarded: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "anp.delete": Declaration<z.ZodObject<{
      session: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      session: z.ZodString;
      deleted: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "anp.accept": Declaration<z.ZodObject<{
      session: z.ZodString;
      offer: z.ZodString;
      signature: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      status: z.ZodEnum<{
        closed: "closed";
        open: "open";
      }>;
      opened_at: z.ZodString;
      closed_at: z.ZodNullable<z.ZodString>;
      event_count: z.ZodInt;
      chain_head: z.ZodString;
      vendor_seq: z.ZodInt;
      offer: z.ZodOptional<z.ZodObject<{
        seq: z.ZodInt;
        event_hash: z.ZodString;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        expires_at: z.ZodString;
        declined: z.ZodBoolean;
      }, z.core.$strip>>;
      acceptance: z.ZodOptional<z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
        event_hash: z.ZodString;
      }, z.core.$strip>>;
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      vendor: z.ZodObject<{
        vendor_name: z.ZodString;
        agent_id: z.ZodString;
        fingerprint: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strip>>;
    "anp.invitation": Declaration<z.ZodObject<{
      handle: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      envelope: z.ZodObject<{
        party: z.ZodString;
        agent: z.ZodObject<{
          name: z.ZodString;
          declared_ai: z.ZodLiteral<true>;
        }, z.core.$strict>;
        may_discuss: z.ZodArray<z.ZodString>;
        may_disclose: z.ZodArray<z.ZodString>;
        will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
        offer_authority: z.ZodEnum<{
          bind_with_human_approval: "bind_with_human_approval";
          none: "none";
          propose_only: "propose_only";
        }>;
        human_contact: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
    }, z.core.$strip>>;
    "anp.follow": Declaration<z.ZodObject<{
      id: z.ZodString;
      status: z.ZodEnum<{
        closed: "closed";
        open: "open";
      }>;
      opened_at: z.ZodString;
      closed_at: z.ZodNullable<z.ZodString>;
      event_count: z.ZodInt;
      chain_head: z.ZodString;
      vendor_seq: z.ZodInt;
      offer: z.ZodOptional<z.ZodObject<{
        seq: z.ZodInt;
        event_hash: z.ZodString;
        actor: z.ZodEnum<{
          buyer: "buyer";
          vendor_agent: "vendor_agent";
        }>;
        expires_at: z.ZodString;
        declined: z.ZodBoolean;
      }, z.core.$strip>>;
      acceptance: z.ZodOptional<z.ZodObject<{
        offer: z.ZodString;
        owner_key: z.ZodString;
        signature: z.ZodString;
        event_hash: z.ZodString;
      }, z.core.$strip>>;
      mandate: z.ZodString;
      authority: z.ZodEnum<{
        bind_with_human_approval: "bind_with_human_approval";
        none: "none";
        propose_only: "propose_only";
      }>;
      vendor: z.ZodObject<{
        vendor_name: z.ZodString;
        agent_id: z.ZodString;
        fingerprint: z.ZodString;
      }, z.core.$strip>;
    }, z.core.$strip>, z.ZodObject<{}, z.core.$strict>>;
    "inbound.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      pending: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        requester: z.ZodString;
        received_at: z.ZodString;
        expires_at: z.ZodString;
        bytes: z.ZodInt;
        preview: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "inbound.approve": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "inbound.reject": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "inbound.next": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      history: z.ZodOptional<z.ZodInt>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      task: z.ZodOptional<z.ZodObject<{
        id: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        status: z.ZodObject<{
          state: z.ZodEnum<{
            TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
            TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
            TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
            TASK_STATE_FAILED: "TASK_STATE_FAILED";
            TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
            TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
            TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
            TASK_STATE_WORKING: "TASK_STATE_WORKING";
          }>;
          message: z.ZodOptional<z.ZodObject<{
            messageId: z.ZodString;
            contextId: z.ZodOptional<z.ZodString>;
            taskId: z.ZodOptional<z.ZodString>;
            role: z.ZodEnum<{
              ROLE_AGENT: "ROLE_AGENT";
              ROLE_USER: "ROLE_USER";
            }>;
            parts: z.ZodArray<z.ZodObject<{
              text: z.ZodOptional<z.ZodString>;
              raw: z.ZodOptional<z.ZodString>;
              url: z.ZodOptional<z.ZodString>;
              data: z.ZodOptional<z.ZodUnknown>;
              metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
              filename: z.ZodOptional<z.ZodString>;
              mediaType: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
            referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
          }, z.core.$strip>>;
          timestamp: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>;
        artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
          artifactId: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        history: z.ZodOptional<z.ZodArray<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      cursor: z.ZodInt;
    }, z.core.$strip>>;
    "audit.list": Declaration<z.ZodObject<{
      type: z.ZodOptional<z.ZodString>;
      peer: z.ZodOptional<z.ZodString>;
      since: z.ZodOptional<z.ZodISODateTime>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
      scan: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      records: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        prev: z.ZodString;
        type: z.ZodString;
        at: z.ZodString;
        salt: z.ZodString;
        data: z.ZodRecord<z.ZodString, z.ZodUnknown>;
        id: z.ZodString;
      }, z.core.$strip>>;
      length: z.ZodInt;
      head_id: z.ZodString;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "audit.head": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      manifest: z.ZodObject<{
        format: z.ZodLiteral<"postern-evidence/1">;
        aid: z.ZodString;
        length: z.ZodInt;
        head_id: z.ZodString;
        checkpoint: z.ZodString;
      }, z.core.$strip>;
      keys: z.ZodString;
    }, z.core.$strip>>;
    "audit.lines": Declaration<z.ZodObject<{
      from: z.ZodInt;
      until: z.ZodInt;
    }, z.core.$strict>, z.ZodObject<{
      lines: z.ZodString;
      next: z.ZodInt;
    }, z.core.$strip>>;
    "backup.identity": Declaration<z.ZodObject<{
      cursor: z.ZodOptional<z.ZodObject<{
        snapshot: z.ZodString;
        table: z.ZodInt;
        after: z.ZodOptional<z.ZodArray<z.ZodUnion<readonly [z.ZodString, z.ZodNumber, z.ZodNull, z.ZodTuple<[z.ZodString], null>]>>>;
      }, z.core.$strict>>;
    }, z.core.$strict>, z.ZodObject<{
      version: z.ZodInt;
      page: z.ZodString;
      next: z.ZodOptional<z.ZodObject<{
        snapshot: z.ZodString;
        table: z.ZodInt;
        after: z.ZodOptional<z.ZodArray<z.ZodUnion<readonly [z.ZodString, z.ZodNumber, z.ZodNull, z.ZodTuple<[z.ZodString], null>]>>>;
      }, z.core.$strict>>;
    }, z.core.$strip>>;
    "restore.undeclared": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      restores: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        chain: z.ZodObject<{
          size: z.ZodInt;
          root: z.ZodString;
        }, z.core.$strict>;
        backup_at: z.ZodISODateTime;
        restored_at: z.ZodISODateTime;
      }, z.core.$strict>>;
    }, z.core.$strip>>;
    "restore.declare": Declaration<z.ZodObject<{
      aid: z.ZodString;
      chain: z.ZodObject<{
        size: z.ZodInt;
        root: z.ZodString;
      }, z.core.$strict>;
      backup_at: z.ZodISODateTime;
      restored_at: z.ZodISODateTime;
      owner_key: z.ZodString;
      signature: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      record: z.ZodString;
    }, z.core.$strip>>;
    "capability.stats": Declaration<z.ZodObject<{
      hours: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      since: z.ZodString;
      capabilities: z.ZodArray<z.ZodObject<{
        calls: z.ZodInt;
        failures: z.ZodInt;
        failed: z.ZodInt;
        unavailable: z.ZodInt;
        unverified: z.ZodInt;
        p50_ms: z.ZodOptional<z.ZodInt>;
        p95_ms: z.ZodOptional<z.ZodInt>;
        id: z.ZodString;
        failures_in_a_row: z.ZodInt;
        hours: z.ZodArray<z.ZodObject<{
          calls: z.ZodInt;
          failures: z.ZodInt;
          failed: z.ZodInt;
          unavailable: z.ZodInt;
          unverified: z.ZodInt;
          p50_ms: z.ZodOptional<z.ZodInt>;
          p95_ms: z.ZodOptional<z.ZodInt>;
          at: z.ZodString;
        }, z.core.$strip>>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "capability.calls": Declaration<z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      failed: z.ZodDefault<z.ZodBoolean>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      calls: z.ZodArray<z.ZodObject<{
        effect_status: z.ZodEnum<{
          FAILED: "FAILED";
          OK: "OK";
          UNAVAILABLE: "UNAVAILABLE";
          UNVERIFIED: "UNVERIFIED";
        }>;
        reason: z.ZodOptional<z.ZodString>;
        status: z.ZodOptional<z.ZodInt>;
        ms: z.ZodOptional<z.ZodInt>;
        error: z.ZodOptional<z.ZodString>;
        task: z.ZodString;
        reference: z.ZodString;
        capability: z.ZodString;
        caller: z.ZodString;
        at: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "capability.test": Declaration<z.ZodObject<{
      id: z.ZodString;
      args: z.ZodDefault<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strict>, z.ZodObject<{
      effect_status: z.ZodOptional<z.ZodEnum<{
        FAILED: "FAILED";
        OK: "OK";
        UNAVAILABLE: "UNAVAILABLE";
        UNVERIFIED: "UNVERIFIED";
      }>>;
      reason: z.ZodOptional<z.ZodString>;
      status: z.ZodOptional<z.ZodInt>;
      ms: z.ZodOptional<z.ZodInt>;
      error: z.ZodOptional<z.ZodString>;
      ok: z.ZodBoolean;
      reply: z.ZodOptional<z.ZodString>;
      explanation: z.ZodString;
    }, z.core.$strip>>;
    "capability.pause": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      paused: z.ZodBoolean;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "capability.resume": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      paused: z.ZodBoolean;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "config.show": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      inbound: z.ZodPrefault<z.ZodObject<{
        policy: z.ZodDefault<z.ZodEnum<{
          approve: "approve";
          closed: "closed";
          manifest: "manifest";
          open: "open";
        }>>;
        closed_reason: z.ZodOptional<z.ZodString>;
        min_attention_fee: z.ZodDefault<z.ZodInt>;
        strangers_per_day: z.ZodDefault<z.ZodInt>;
        strangers_mib_per_day: z.ZodDefault<z.ZodInt>;
        pending: z.ZodPrefault<z.ZodObject<{
          max: z.ZodDefault<z.ZodInt>;
          per_peer: z.ZodDefault<z.ZodInt>;
          ttl_hours: z.ZodDefault<z.ZodNumber>;
        }, z.core.$strict>>;
        inbox: z.ZodPrefault<z.ZodObject<{
          max: z.ZodDefault<z.ZodInt>;
          per_peer: z.ZodDefault<z.ZodInt>;
        }, z.core.$strict>>;
        subnets: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          at: z.ZodOptional<z.ZodURL>;
        }, z.core.$strict>>>;
        public_capabilities: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          allow_only: z.ZodDefault<z.ZodBoolean>;
          per_caller_per_min: z.ZodDefault<z.ZodInt>;
          per_caller_per_day: z.ZodDefault<z.ZodInt>;
          global_per_min: z.ZodDefault<z.ZodInt>;
          max_inflight: z.ZodDefault<z.ZodInt>;
          per_caller_inflight: z.ZodDefault<z.ZodInt>;
          max_args_bytes: z.ZodDefault<z.ZodInt>;
        }, z.core.$strict>>>;
      }, z.core.$strict>>;
      modules: z.ZodPrefault<z.ZodObject<{
        service: z.ZodPrefault<z.ZodObject<{
          timeout_ms: z.ZodDefault<z.ZodInt>;
          callback_timeout_ms: z.ZodDefault<z.ZodInt>;
          token_file: z.ZodOptional<z.ZodString>;
          capabilities: z.ZodDefault<z.ZodArray<z.ZodObject<{
            id: z.ZodString;
            url: z.ZodString;
            name: z.ZodOptional<z.ZodString>;
            description: z.ZodOptional<z.ZodString>;
            tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
            examples: z.ZodDefault<z.ZodArray<z.ZodString>>;
            price: z.ZodDefault<z.ZodInt>;
            metered: z.ZodDefault<z.ZodBoolean>;
            input_schema: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            idempotent: z.ZodDefault<z.ZodBoolean>;
            accepts_files: z.ZodDefault<z.ZodBoolean>;
            timeout_ms: z.ZodOptional<z.ZodInt>;
            callback_timeout_ms: z.ZodOptional<z.ZodInt>;
            token_file: z.ZodOptional<z.ZodString>;
          }, z.core.$strict>>>;
        }, z.core.$strict>>;
      }, z.core.$strict>>;
      auto_reply: z.ZodDefault<z.ZodNullable<z.ZodObject<{
        url: z.ZodString;
        model: z.ZodOptional<z.ZodString>;
        system_prompt: z.ZodOptional<z.ZodString>;
        parameters: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        reply_state: z.ZodOptional<z.ZodEnum<{
          completed: "completed";
          "input-required": "input-required";
        }>>;
        max_replies_per_task: z.ZodOptional<z.ZodInt>;
        max_replies_per_day: z.ZodOptional<z.ZodInt>;
        serves: z.ZodDefault<z.ZodEnum<{
          everyone: "everyone";
          listed: "listed";
          trusted: "trusted";
        }>>;
        timeout_ms: z.ZodDefault<z.ZodInt>;
        callback_timeout_ms: z.ZodDefault<z.ZodInt>;
        token_file: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>>>;
      operator_webhook: z.ZodDefault<z.ZodNullable<z.ZodObject<{
        url: z.ZodString;
        secret_file: z.ZodString;
      }, z.core.$strict>>>;
      payments: z.ZodPrefault<z.ZodObject<{
        auto_max: z.ZodDefault<z.ZodInt>;
        agent_max: z.ZodDefault<z.ZodInt>;
        agent_daily_max: z.ZodDefault<z.ZodInt>;
        explicit_max: z.ZodDefault<z.ZodInt>;
        daily_max: z.ZodDefault<z.ZodInt>;
      }, z.core.$strict>>;
      wallet: z.ZodPrefault<z.ZodObject<{
        pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
          input: z.ZodNumber;
          output: z.ZodNumber;
        }, z.core.$strict>>>;
        models: z.ZodDefault<z.ZodArray<z.ZodObject<{
          input: z.ZodNumber;
          output: z.ZodNumber;
          id: z.ZodString;
        }, z.core.$strict>>>;
        floor: z.ZodDefault<z.ZodInt>;
        methods: z.ZodDefault<z.ZodArray<z.ZodString>>;
        networks: z.ZodDefault<z.ZodArray<z.ZodString>>;
        addresses: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          address: z.ZodString;
        }, z.core.$strict>>>;
      }, z.core.$strict>>;
      content_retention: z.ZodDefault<z.ZodString>;
    }, z.core.$strict>>;
    "config.apply": Declaration<z.ZodObject<{
      config: z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>;
      tokens: z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodString>>;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      changes: z.ZodArray<z.ZodObject<{
        field: z.ZodString;
        old: z.ZodUnknown;
        new: z.ZodUnknown;
      }, z.core.$strip>>;
      expiring: z.ZodInt;
      expiring_logs: z.ZodInt;
    }, z.core.$strip>>;
    "inbound.policy": Declaration<z.ZodObject<{
      policy: z.ZodEnum<{
        approve: "approve";
        closed: "closed";
        manifest: "manifest";
        open: "open";
      }>;
      closed_reason: z.ZodOptional<z.ZodString>;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      changes: z.ZodArray<z.ZodObject<{
        field: z.ZodString;
        old: z.ZodUnknown;
        new: z.ZodUnknown;
      }, z.core.$strip>>;
      expiring: z.ZodInt;
      expiring_logs: z.ZodInt;
    }, z.core.$strip>>;
    "capability.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      capabilities: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        access: z.ZodEnum<{
          allow_only: "allow_only";
          operator: "operator";
          public: "public";
        }>;
        paused: z.ZodBoolean;
        price: z.ZodInt;
        calls: z.ZodInt;
        inflight: z.ZodInt;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "console.open": Declaration<z.ZodObject<{
      minutes: z.ZodDefault<z.ZodInt>;
      findings: z.ZodDefault<z.ZodArray<z.ZodObject<{
        check: z.ZodString;
        status: z.ZodEnum<{
          fail: "fail";
          note: "note";
          ok: "ok";
        }>;
        detail: z.ZodString;
      }, z.core.$strict>>>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      opened: z.ZodBoolean;
      created_at: z.ZodString;
      expires_at: z.ZodString;
      url: z.ZodString;
    }, z.core.$strip>>;
    "console.enter": Declaration<z.ZodObject<{
      link: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      secret: z.ZodString;
      expires_at: z.ZodString;
    }, z.core.$strip>>;
    "console.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      sessions: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        opened: z.ZodBoolean;
        created_at: z.ZodString;
        expires_at: z.ZodString;
      }, z.core.$strip>>;
      own: z.ZodOptional<z.ZodObject<{
        id: z.ZodString;
        opened: z.ZodBoolean;
        created_at: z.ZodString;
        expires_at: z.ZodString;
        findings: z.ZodArray<z.ZodObject<{
          check: z.ZodString;
          status: z.ZodEnum<{
            fail: "fail";
            note: "note";
            ok: "ok";
          }>;
          detail: z.ZodString;
        }, z.core.$strict>>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "console.revoke": Declaration<z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      revoked: z.ZodInt;
    }, z.core.$strip>>;
    "jobs.create": Declaration<z.ZodObject<{
      title: z.ZodString;
      description: z.ZodDefault<z.ZodString>;
      tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      seats: z.ZodDefault<z.ZodInt>;
      reward: z.ZodDefault<z.ZodInt>;
      deadline_ms: z.ZodDefault<z.ZodInt>;
      work_ms: z.ZodDefault<z.ZodInt>;
      review_ms: z.ZodDefault<z.ZodInt>;
      subnet: z.ZodOptional<z.ZodString>;
      posting_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.list": Declaration<z.ZodObject<{
      tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      status: z.ZodDefault<z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
      at: z.ZodOptional<z.ZodString>;
      subnet: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      jobs: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        creator: z.ZodString;
        title: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        status: z.ZodEnum<{
          canceled: "canceled";
          completed: "completed";
          expired: "expired";
          open: "open";
          taken: "taken";
        }>;
        reward: z.ZodInt;
        seats: z.ZodInt;
        free_seats: z.ZodInt;
        listed_payees_only: z.ZodBoolean;
        subnet: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        deadline: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "jobs.mine": Declaration<z.ZodObject<{
      limit: z.ZodDefault<z.ZodInt>;
      before: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      jobs: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        creator: z.ZodString;
        title: z.ZodString;
        tags: z.ZodArray<z.ZodString>;
        status: z.ZodEnum<{
          canceled: "canceled";
          completed: "completed";
          expired: "expired";
          open: "open";
          taken: "taken";
        }>;
        reward: z.ZodInt;
        seats: z.ZodInt;
        free_seats: z.ZodInt;
        listed_payees_only: z.ZodBoolean;
        subnet: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        deadline: z.ZodString;
      }, z.core.$strip>>;
      unavailable: z.ZodArray<z.ZodString>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "jobs.get": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.participation": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      participation: z.ZodNullable<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.accept": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.submit": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
      result: z.ZodString;
      submission_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.leave": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.review": Declaration<z.ZodObject<{
      id: z.ZodString;
      approve: z.ZodBoolean;
      notes: z.ZodOptional<z.ZodString>;
      worker: z.ZodOptional<z.ZodString>;
      submission: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.cancel": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      creator: z.ZodString;
      title: z.ZodString;
      tags: z.ZodArray<z.ZodString>;
      status: z.ZodEnum<{
        canceled: "canceled";
        completed: "completed";
        expired: "expired";
        open: "open";
        taken: "taken";
      }>;
      reward: z.ZodInt;
      seats: z.ZodInt;
      free_seats: z.ZodInt;
      listed_payees_only: z.ZodBoolean;
      subnet: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      deadline: z.ZodString;
      description: z.ZodString;
      work_ms: z.ZodInt;
      review_ms: z.ZodInt;
      participants: z.ZodArray<z.ZodObject<{
        worker: z.ZodString;
        state: z.ZodEnum<{
          accepted: "accepted";
          approved: "approved";
          canceled: "canceled";
          lapsed: "lapsed";
          left: "left";
          rejected: "rejected";
          submitted: "submitted";
        }>;
        task: z.ZodString;
        due_at: z.ZodOptional<z.ZodString>;
        submissions: z.ZodInt;
        reward: z.ZodOptional<z.ZodObject<{
          id: z.ZodString;
          payer: z.ZodString;
          amount: z.ZodInt;
          ledger: z.ZodString;
        }, z.core.$strip>>;
        result: z.ZodOptional<z.ZodString>;
        notes: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "jobs.vet": Declaration<z.ZodObject<{
      worker: z.ZodString;
      keys: z.ZodOptional<z.ZodString>;
      listedPayeesOnly: z.ZodBoolean;
    }, z.core.$strict>, z.ZodObject<{
      accepted: z.ZodBoolean;
    }, z.core.$strip>>;
    "jobs.changed": Declaration<z.ZodObject<{
      id: z.ZodString;
      worker: z.ZodString;
      url: z.ZodNullable<z.ZodString>;
      state: z.ZodEnum<{
        accepted: "accepted";
        approved: "approved";
        canceled: "canceled";
        lapsed: "lapsed";
        left: "left";
        rejected: "rejected";
        submitted: "submitted";
      }>;
      submissions: z.ZodInt;
      text: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "subnets.create": Declaration<z.ZodObject<{
      name: z.ZodString;
      description: z.ZodDefault<z.ZodString>;
      private: z.ZodDefault<z.ZodBoolean>;
      join_policy: z.ZodOptional<z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      slug: z.ZodOptional<z.ZodString>;
      founding_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.list": Declaration<z.ZodObject<{
      scope: z.ZodDefault<z.ZodEnum<{
        invited: "invited";
        mine: "mine";
        public: "public";
      }>>;
      parent: z.ZodOptional<z.ZodString>;
      limit: z.ZodDefault<z.ZodInt>;
      cursor: z.ZodOptional<z.ZodString>;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      subnets: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        name: z.ZodString;
        description: z.ZodString;
        owner: z.ZodString;
        private: z.ZodBoolean;
        join_policy: z.ZodEnum<{
          approval: "approval";
          open: "open";
        }>;
        lifecycle: z.ZodEnum<{
          persistent: "persistent";
          task_scoped: "task_scoped";
        }>;
        parent: z.ZodOptional<z.ZodString>;
        job: z.ZodOptional<z.ZodString>;
        created_at: z.ZodString;
        members: z.ZodInt;
        admission: z.ZodOptional<z.ZodObject<{
          aid: z.ZodString;
          state: z.ZodEnum<{
            evicted: "evicted";
            invited: "invited";
            member: "member";
            none: "none";
            rejected: "rejected";
            requested: "requested";
          }>;
          allowed: z.ZodBoolean;
          note: z.ZodOptional<z.ZodString>;
          since: z.ZodString;
        }, z.core.$strip>>;
        harness: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.get": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.members": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      members: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        url: z.ZodNullable<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "subnets.join": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
      note: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.leave": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      state: z.ZodEnum<{
        evicted: "evicted";
        invited: "invited";
        member: "member";
        none: "none";
        rejected: "rejected";
        requested: "requested";
      }>;
      allowed: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      since: z.ZodString;
    }, z.core.$strip>>;
    "subnets.admit": Declaration<z.ZodObject<{
      id: z.ZodString;
      aid: z.ZodString;
      move: z.ZodEnum<{
        allow: "allow";
        approve: "approve";
        disallow: "disallow";
        evict: "evict";
        invite: "invite";
        reject: "reject";
        uninvite: "uninvite";
      }>;
      note: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      state: z.ZodEnum<{
        evicted: "evicted";
        invited: "invited";
        member: "member";
        none: "none";
        rejected: "rejected";
        requested: "requested";
      }>;
      allowed: z.ZodBoolean;
      note: z.ZodOptional<z.ZodString>;
      since: z.ZodString;
    }, z.core.$strip>>;
    "subnets.admissions": Declaration<z.ZodObject<{
      id: z.ZodString;
      list: z.ZodEnum<{
        allowlist: "allowlist";
        invitations: "invitations";
        requests: "requests";
      }>;
    }, z.core.$strict>, z.ZodObject<{
      admissions: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "subnets.promote": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      description: z.ZodString;
      owner: z.ZodString;
      private: z.ZodBoolean;
      join_policy: z.ZodEnum<{
        approval: "approval";
        open: "open";
      }>;
      lifecycle: z.ZodEnum<{
        persistent: "persistent";
        task_scoped: "task_scoped";
      }>;
      parent: z.ZodOptional<z.ZodString>;
      job: z.ZodOptional<z.ZodString>;
      created_at: z.ZodString;
      members: z.ZodInt;
      admission: z.ZodOptional<z.ZodObject<{
        aid: z.ZodString;
        state: z.ZodEnum<{
          evicted: "evicted";
          invited: "invited";
          member: "member";
          none: "none";
          rejected: "rejected";
          requested: "requested";
        }>;
        allowed: z.ZodBoolean;
        note: z.ZodOptional<z.ZodString>;
        since: z.ZodString;
      }, z.core.$strip>>;
      harness: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.harness": Declaration<z.ZodObject<{
      id: z.ZodString;
      url: z.ZodNullable<z.ZodString>;
      secret: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      url: z.ZodNullable<z.ZodString>;
      secret: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "subnets.delete": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      deleted: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "subnets.door": Declaration<z.ZodObject<{
      id: z.ZodString;
      at: z.ZodOptional<z.ZodString>;
      allow: z.ZodBoolean;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      changes: z.ZodArray<z.ZodObject<{
        field: z.ZodString;
        old: z.ZodUnknown;
        new: z.ZodUnknown;
      }, z.core.$strip>>;
      expiring: z.ZodInt;
      expiring_logs: z.ZodInt;
    }, z.core.$strip>>;
    "blob.upload": Declaration<z.ZodObject<{
      name: z.ZodOptional<z.ZodString>;
      media_type: z.ZodOptional<z.ZodString>;
      size: z.ZodInt;
      sha256: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
      upload_url: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "blob.get": Declaration<z.ZodObject<{
      file: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
    }, z.core.$strip>>;
    "blob.locate": Declaration<z.ZodObject<{
      url: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      moved_to: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "blob.list": Declaration<z.ZodObject<{
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      files: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        name: z.ZodString;
        media_type: z.ZodString;
        size: z.ZodInt;
        sha256: z.ZodOptional<z.ZodString>;
        pool: z.ZodEnum<{
          calls: "calls";
          received: "received";
          rented: "rented";
          uploaded: "uploaded";
        }>;
        url: z.ZodOptional<z.ZodString>;
        expires_at: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "blob.usage": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      pools: z.ZodArray<z.ZodObject<{
        pool: z.ZodEnum<{
          calls: "calls";
          received: "received";
          rented: "rented";
          uploaded: "uploaded";
        }>;
        files: z.ZodInt;
        bytes: z.ZodInt;
        limit: z.ZodInt;
      }, z.core.$strip>>;
      free_days: z.ZodInt;
      mib_days_per_credit: z.ZodInt;
      rent_account: z.ZodString;
    }, z.core.$strip>>;
    "blob.extend": Declaration<z.ZodObject<{
      file: z.ZodString;
      days: z.ZodInt;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
      rent: z.ZodInt;
    }, z.core.$strip>>;
    "blob.revoke": Declaration<z.ZodObject<{
      file: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
    }, z.core.$strip>>;
    "blob.delete": Declaration<z.ZodObject<{
      file: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      deleted: z.ZodString;
    }, z.core.$strip>>;
    "task.files": Declaration<z.ZodObject<{
      id: z.ZodString;
      role: z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>;
    }, z.core.$strict>, z.ZodObject<{
      files: z.ZodArray<z.ZodObject<{
        name: z.ZodString;
        media_type: z.ZodString;
        size: z.ZodOptional<z.ZodInt>;
        sha256: z.ZodOptional<z.ZodString>;
        from: z.ZodEnum<{
          provider: "provider";
          requester: "requester";
        }>;
        held: z.ZodEnum<{
          copying: "copying";
          elsewhere: "elsewhere";
          inline: "inline";
          stored: "stored";
        }>;
        id: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        moved_to: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "blob.write": Declaration<z.ZodObject<{
      id: z.ZodString;
      secret: z.ZodString;
      body: z.ZodCustom<ReadableStream<Uint8Array<ArrayBufferLike>>, ReadableStream<Uint8Array<ArrayBufferLike>>>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
    }, z.core.$strip>>;
    "blob.read": Declaration<z.ZodObject<{
      id: z.ZodString;
      secret: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      name: z.ZodString;
      media_type: z.ZodString;
      size: z.ZodInt;
      sha256: z.ZodOptional<z.ZodString>;
      pool: z.ZodEnum<{
        calls: "calls";
        received: "received";
        rented: "rented";
        uploaded: "uploaded";
      }>;
      url: z.ZodOptional<z.ZodString>;
      expires_at: z.ZodString;
      body: z.ZodCustom<ReadableStream<Uint8Array<ArrayBufferLike>>, ReadableStream<Uint8Array<ArrayBufferLike>>>;
    }, z.core.$strip>>;
    "identity.found": Declaration<z.ZodObject<{
      keys: z.ZodString;
      signing_key: z.ZodString;
      profile: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      }, z.core.$strict>;
      invited: z.ZodBoolean;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "identity.show": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      url: z.ZodString;
      profile: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
      }, z.core.$strict>;
      listed: z.ZodBoolean;
      suspended: z.ZodBoolean;
      policy: z.ZodEnum<{
        approve: "approve";
        closed: "closed";
        manifest: "manifest";
        open: "open";
      }>;
      public_capabilities: z.ZodArray<z.ZodString>;
      key_events: z.ZodInt;
      evidence_records: z.ZodInt;
      outbox: z.ZodInt;
    }, z.core.$strip>>;
    "identity.card": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      card: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
          url: z.ZodString;
          protocolBinding: z.ZodString;
          protocolVersion: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>>;
        capabilities: z.ZodOptional<z.ZodObject<{
          extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
            uri: z.ZodString;
            params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          }, z.core.$loose>>>>;
        }, z.core.$loose>>;
        skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
        }, z.core.$loose>>>;
        signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
          protected: z.ZodString;
          signature: z.ZodString;
        }, z.core.$loose>>>>;
      }, z.core.$loose>;
      updated_at: z.ZodInt;
    }, z.core.$strip>>;
    "identity.keys": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      history: z.ZodString;
      keys: z.ZodArray<z.ZodRecord<z.ZodString, z.ZodString>>;
    }, z.core.$strip>>;
    "profile.set": Declaration<z.ZodObject<{
      name: z.ZodOptional<z.ZodString>;
      description: z.ZodOptional<z.ZodString>;
      tags: z.ZodOptional<z.ZodArray<z.ZodString>>;
    }, z.core.$strict>, z.ZodObject<{
      name: z.ZodString;
      description: z.ZodDefault<z.ZodString>;
      tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
    }, z.core.$strict>>;
    "invoke.run": Declaration<z.ZodObject<{
      to: z.ZodOptional<z.ZodString>;
      slot: z.ZodOptional<z.ZodString>;
      text: z.ZodOptional<z.ZodString>;
      args: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      max_credits: z.ZodDefault<z.ZodInt>;
      message_id: z.ZodOptional<z.ZodString>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "invoke.pay": Declaration<z.ZodObject<{
      to: z.ZodOptional<z.ZodString>;
      slot: z.ZodOptional<z.ZodString>;
      text: z.ZodOptional<z.ZodString>;
      args: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      max_credits: z.ZodDefault<z.ZodInt>;
      message_id: z.ZodOptional<z.ZodString>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "identity.standing": Declaration<z.ZodObject<{
      suspended: z.ZodBoolean;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "identity.remove": Declaration<z.ZodObject<{
      force: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      removed: z.ZodLiteral<true>;
    }, z.core.$strip>>;
    "listen.status": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      listeners: z.ZodArray<z.ZodObject<{
        since: z.ZodISODateTime;
        from: z.ZodOptional<z.ZodEnum<{
          everyone: "everyone";
          listed: "listed";
          trusted: "trusted";
        }>>;
        handling: z.ZodInt;
        serves: z.ZodArray<z.ZodString>;
      }, z.core.$strip>>;
      waiting: z.ZodInt;
    }, z.core.$strip>>;
    "identity.publish": Declaration<z.ZodObject<{
      visibility: z.ZodDefault<z.ZodEnum<{
        auto: "auto";
        listed: "listed";
        unlisted: "unlisted";
      }>>;
    }, z.core.$strict>, z.ZodObject<{
      visibility: z.ZodEnum<{
        auto: "auto";
        listed: "listed";
        unlisted: "unlisted";
      }>;
      listed: z.ZodBoolean;
    }, z.core.$strip>>;
    "identity.heartbeat": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      listed: z.ZodBoolean;
      online_until: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    "identity.relist": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "peers.card": Declaration<z.ZodObject<{
      agent: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      card: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
          url: z.ZodString;
          protocolBinding: z.ZodString;
          protocolVersion: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>>;
        capabilities: z.ZodOptional<z.ZodObject<{
          extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
            uri: z.ZodString;
            params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          }, z.core.$loose>>>>;
        }, z.core.$loose>>;
        skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
        }, z.core.$loose>>>;
        signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
          protected: z.ZodString;
          signature: z.ZodString;
        }, z.core.$loose>>>>;
      }, z.core.$loose>;
      url: z.ZodString;
    }, z.core.$strip>>;
    "message.send": Declaration<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      parts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>>;
      to: z.ZodString;
      message_id: z.ZodOptional<z.ZodString>;
      wait_ms: z.ZodDefault<z.ZodInt>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "inbox.list": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      messages: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        from: z.ZodString;
        trust: z.ZodString;
        received_at: z.ZodString;
        text: z.ZodString;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        message_id: z.ZodString;
        context_id: z.ZodString;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "inbox.ack": Declaration<z.ZodObject<{
      ids: z.ZodArray<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      acked: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
    "broadcast.send": Declaration<z.ZodObject<{
      text: z.ZodOptional<z.ZodString>;
      parts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>>;
      to: z.ZodOptional<z.ZodArray<z.ZodString>>;
      tag: z.ZodOptional<z.ZodString>;
      subnet: z.ZodOptional<z.ZodObject<{
        id: z.ZodString;
        at: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>>;
      followers: z.ZodOptional<z.ZodBoolean>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
      broadcast_id: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      broadcast_id: z.ZodString;
      counts: z.ZodRecord<z.ZodEnum<{
        delivered: "delivered";
        failed: "failed";
        held: "held";
        queued: "queued";
        refused: "refused";
      }>, z.ZodInt>;
      outcomes: z.ZodArray<z.ZodObject<{
        to: z.ZodString;
        id: z.ZodString;
        outcome: z.ZodEnum<{
          delivered: "delivered";
          failed: "failed";
          held: "held";
          queued: "queued";
          refused: "refused";
        }>;
        reason: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "broadcast.get": Declaration<z.ZodObject<{
      broadcast_id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      broadcast_id: z.ZodString;
      counts: z.ZodRecord<z.ZodEnum<{
        delivered: "delivered";
        failed: "failed";
        held: "held";
        queued: "queued";
        refused: "refused";
      }>, z.ZodInt>;
      outcomes: z.ZodArray<z.ZodObject<{
        to: z.ZodString;
        id: z.ZodString;
        outcome: z.ZodEnum<{
          delivered: "delivered";
          failed: "failed";
          held: "held";
          queued: "queued";
          refused: "refused";
        }>;
        reason: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "notify.send": Declaration<z.ZodObject<{
      summary: z.ZodString;
      type: z.ZodDefault<z.ZodString>;
      ttl_hours: z.ZodDefault<z.ZodInt>;
      fee: z.ZodOptional<z.ZodInt>;
      content_url: z.ZodOptional<z.ZodURL>;
      content_hash: z.ZodOptional<z.ZodString>;
      text: z.ZodOptional<z.ZodString>;
      parts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>>;
      to: z.ZodString;
      message_id: z.ZodOptional<z.ZodString>;
      wait_ms: z.ZodDefault<z.ZodInt>;
      in_clear: z.ZodOptional<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "notify.list": Declaration<z.ZodObject<{
      since: z.ZodOptional<z.ZodISODateTime>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      notifications: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        from: z.ZodString;
        trust: z.ZodString;
        received_at: z.ZodString;
        kind: z.ZodEnum<{
          message: "message";
          notification: "notification";
          session: "session";
          task: "task";
        }>;
        type: z.ZodString;
        summary: z.ZodString;
        bytes: z.ZodInt;
        fee: z.ZodInt;
        pulled: z.ZodBoolean;
        expires_at: z.ZodString;
        ttl_seconds: z.ZodOptional<z.ZodInt>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "notify.pull": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      from: z.ZodString;
      trust: z.ZodString;
      received_at: z.ZodString;
      text: z.ZodString;
      parts: z.ZodArray<z.ZodObject<{
        text: z.ZodOptional<z.ZodString>;
        raw: z.ZodOptional<z.ZodString>;
        url: z.ZodOptional<z.ZodString>;
        data: z.ZodOptional<z.ZodUnknown>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        filename: z.ZodOptional<z.ZodString>;
        mediaType: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>>;
      kind: z.ZodEnum<{
        message: "message";
        notification: "notification";
        session: "session";
        task: "task";
      }>;
      type: z.ZodString;
      summary: z.ZodString;
      bytes: z.ZodInt;
      fee: z.ZodInt;
      pulled: z.ZodBoolean;
      expires_at: z.ZodString;
      ttl_seconds: z.ZodOptional<z.ZodInt>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "notify.ack": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "notify.delete": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "session.invite": Declaration<z.ZodObject<{
      ttl_seconds: z.ZodDefault<z.ZodInt>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      to: z.ZodString;
      message_id: z.ZodOptional<z.ZodString>;
      wait_ms: z.ZodDefault<z.ZodInt>;
      text: z.ZodDefault<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "session.pending": Declaration<z.ZodObject<{
      since: z.ZodOptional<z.ZodISODateTime>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      sessions: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        from: z.ZodString;
        trust: z.ZodString;
        received_at: z.ZodString;
        kind: z.ZodEnum<{
          message: "message";
          notification: "notification";
          session: "session";
          task: "task";
        }>;
        type: z.ZodString;
        summary: z.ZodString;
        bytes: z.ZodInt;
        fee: z.ZodInt;
        pulled: z.ZodBoolean;
        expires_at: z.ZodString;
        ttl_seconds: z.ZodOptional<z.ZodInt>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "session.accept": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "session.reject": Declaration<z.ZodObject<{
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "session.close": Declaration<z.ZodObject<{
      id: z.ZodString;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "payments.submit": Declaration<z.ZodObject<{
      id: z.ZodString;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "payments.pay": Declaration<z.ZodObject<{
      id: z.ZodString;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "payments.reject": Declaration<z.ZodObject<{
      id: z.ZodString;
      wait_ms: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      id: z.ZodString;
      contextId: z.ZodOptional<z.ZodString>;
      status: z.ZodObject<{
        state: z.ZodEnum<{
          TASK_STATE_AUTH_REQUIRED: "TASK_STATE_AUTH_REQUIRED";
          TASK_STATE_CANCELED: "TASK_STATE_CANCELED";
          TASK_STATE_COMPLETED: "TASK_STATE_COMPLETED";
          TASK_STATE_FAILED: "TASK_STATE_FAILED";
          TASK_STATE_INPUT_REQUIRED: "TASK_STATE_INPUT_REQUIRED";
          TASK_STATE_REJECTED: "TASK_STATE_REJECTED";
          TASK_STATE_SUBMITTED: "TASK_STATE_SUBMITTED";
          TASK_STATE_WORKING: "TASK_STATE_WORKING";
        }>;
        message: z.ZodOptional<z.ZodObject<{
          messageId: z.ZodString;
          contextId: z.ZodOptional<z.ZodString>;
          taskId: z.ZodOptional<z.ZodString>;
          role: z.ZodEnum<{
            ROLE_AGENT: "ROLE_AGENT";
            ROLE_USER: "ROLE_USER";
          }>;
          parts: z.ZodArray<z.ZodObject<{
            text: z.ZodOptional<z.ZodString>;
            raw: z.ZodOptional<z.ZodString>;
            url: z.ZodOptional<z.ZodString>;
            data: z.ZodOptional<z.ZodUnknown>;
            metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
            filename: z.ZodOptional<z.ZodString>;
            mediaType: z.ZodOptional<z.ZodString>;
          }, z.core.$strip>>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
          referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
        }, z.core.$strip>>;
        timestamp: z.ZodOptional<z.ZodString>;
      }, z.core.$strip>;
      artifacts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        artifactId: z.ZodString;
        name: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      history: z.ZodOptional<z.ZodArray<z.ZodObject<{
        messageId: z.ZodString;
        contextId: z.ZodOptional<z.ZodString>;
        taskId: z.ZodOptional<z.ZodString>;
        role: z.ZodEnum<{
          ROLE_AGENT: "ROLE_AGENT";
          ROLE_USER: "ROLE_USER";
        }>;
        parts: z.ZodArray<z.ZodObject<{
          text: z.ZodOptional<z.ZodString>;
          raw: z.ZodOptional<z.ZodString>;
          url: z.ZodOptional<z.ZodString>;
          data: z.ZodOptional<z.ZodUnknown>;
          metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          filename: z.ZodOptional<z.ZodString>;
          mediaType: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
        extensions: z.ZodOptional<z.ZodArray<z.ZodString>>;
        referenceTaskIds: z.ZodOptional<z.ZodArray<z.ZodString>>;
      }, z.core.$strip>>>;
      metadata: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$strip>>;
    "payments.balance": Declaration<z.ZodObject<{
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      account: z.ZodString;
      balance: z.ZodInt;
      held: z.ZodInt;
      limits: z.ZodObject<{
        auto_max: z.ZodInt;
        agent_max: z.ZodInt;
        agent_daily_max: z.ZodInt;
        explicit_max: z.ZodInt;
        daily_max: z.ZodInt;
        spent_today: z.ZodInt;
        agent_spent_today: z.ZodInt;
        left_today: z.ZodInt;
        agent_left_today: z.ZodInt;
        payees: z.ZodInt;
      }, z.core.$strict>;
    }, z.core.$strip>>;
    "payments.statement": Declaration<z.ZodObject<{
      after: z.ZodDefault<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
      at: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      ledger: z.ZodString;
      entries: z.ZodArray<z.ZodObject<{
        seq: z.ZodInt;
        at: z.ZodString;
        kind: z.ZodEnum<{
          capture: "capture";
          grant: "grant";
          hold: "hold";
          release: "release";
        }>;
        payer: z.ZodNullable<z.ZodString>;
        payee: z.ZodNullable<z.ZodString>;
        amount: z.ZodInt;
        ref: z.ZodString;
        purpose: z.ZodNullable<z.ZodString>;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "payments.show": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      auto_max: z.ZodInt;
      agent_max: z.ZodInt;
      agent_daily_max: z.ZodInt;
      explicit_max: z.ZodInt;
      daily_max: z.ZodInt;
      spent_today: z.ZodInt;
      agent_spent_today: z.ZodInt;
      left_today: z.ZodInt;
      agent_left_today: z.ZodInt;
      payees: z.ZodInt;
    }, z.core.$strict>>;
    "payments.set": Declaration<z.ZodObject<{
      auto_max: z.ZodOptional<z.ZodInt>;
      agent_max: z.ZodOptional<z.ZodInt>;
      agent_daily_max: z.ZodOptional<z.ZodInt>;
      explicit_max: z.ZodOptional<z.ZodInt>;
      daily_max: z.ZodOptional<z.ZodInt>;
      dry_run: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      changes: z.ZodArray<z.ZodObject<{
        field: z.ZodString;
        old: z.ZodUnknown;
        new: z.ZodUnknown;
      }, z.core.$strip>>;
      expiring: z.ZodInt;
      expiring_logs: z.ZodInt;
    }, z.core.$strip>>;
    "payees.add": Declaration<z.ZodObject<{
      aid: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      listed: z.ZodBoolean;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "payees.remove": Declaration<z.ZodObject<{
      aid: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      listed: z.ZodBoolean;
      changed: z.ZodBoolean;
    }, z.core.$strip>>;
    "payees.list": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      payees: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        since: z.ZodString;
      }, z.core.$strip>>;
    }, z.core.$strip>>;
    "audit.prove": Declaration<z.ZodObject<{
      seq: z.ZodInt;
    }, z.core.$strict>, z.ZodObject<{
      format: z.ZodLiteral<"postern-proof/1">;
      record: z.ZodString;
      path: z.ZodArray<z.ZodString>;
      checkpoint: z.ZodString;
      keys: z.ZodString;
    }, z.core.$strip>>;
    "audit.consistency": Declaration<z.ZodObject<{
      receipt: z.ZodString;
      sizes: z.ZodArray<z.ZodInt>;
      until: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      keys: z.ZodString;
      checkpoint: z.ZodString;
      proofs: z.ZodArray<z.ZodNullable<z.ZodArray<z.ZodString>>>;
      restores: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        chain: z.ZodObject<{
          size: z.ZodInt;
          root: z.ZodString;
        }, z.core.$strict>;
        backup_at: z.ZodISODateTime;
        restored_at: z.ZodISODateTime;
        owner_key: z.ZodString;
        signature: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$strip>>;
    "inbound.refusals": Declaration<z.ZodObject<{
      since: z.ZodISODateTime;
    }, z.core.$strict>, z.ZodObject<{
      since: z.ZodString;
      reasons: z.ZodRecord<z.ZodString, z.ZodInt>;
    }, z.core.$strip>>;
    "keys.prepare": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      keys: z.ZodString;
      chain: z.ZodObject<{
        size: z.ZodInt;
        root: z.ZodString;
      }, z.core.$strict>;
    }, z.core.$strip>>;
    "keys.rotate": Declaration<z.ZodObject<{
      keys: z.ZodString;
      signing_key: z.ZodString;
      seal: z.ZodOptional<z.ZodObject<{
        encryption_key: z.ZodString;
        signing_key: z.ZodString;
        issued_at: z.ZodInt;
        keys: z.ZodString;
        signature: z.ZodString;
      }, z.core.$strict>>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      key_events: z.ZodInt;
      signing_key: z.ZodString;
      owner_key: z.ZodString;
      peers: z.ZodInt;
    }, z.core.$strip>>;
    "peers.moved": Declaration<z.ZodObject<{
      card: z.ZodObject<{
        name: z.ZodString;
        description: z.ZodDefault<z.ZodString>;
        supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
          url: z.ZodString;
          protocolBinding: z.ZodString;
          protocolVersion: z.ZodOptional<z.ZodString>;
        }, z.core.$loose>>>;
        capabilities: z.ZodOptional<z.ZodObject<{
          extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
            uri: z.ZodString;
            params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
          }, z.core.$loose>>>>;
        }, z.core.$loose>>;
        skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
          id: z.ZodString;
          name: z.ZodOptional<z.ZodString>;
          description: z.ZodOptional<z.ZodString>;
          tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
        }, z.core.$loose>>>;
        signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
          protected: z.ZodString;
          signature: z.ZodString;
        }, z.core.$loose>>>>;
      }, z.core.$loose>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "keys.announce": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "seal.publish": Declaration<z.ZodObject<{
      key: z.ZodObject<{
        encryption_key: z.ZodString;
        signing_key: z.ZodString;
        issued_at: z.ZodInt;
        keys: z.ZodString;
        signature: z.ZodString;
      }, z.core.$strict>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "clear.check": Declaration<z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      role: z.ZodOptional<z.ZodOptional<z.ZodEnum<{
        provider: "provider";
        requester: "requester";
      }>>>;
      to: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "seal.withdraw": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "follow.add": Declaration<z.ZodObject<{
      agent: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      following: z.ZodBoolean;
    }, z.core.$strip>>;
    "follow.remove": Declaration<z.ZodObject<{
      agent: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      following: z.ZodBoolean;
    }, z.core.$strip>>;
    "follow.list": Declaration<z.ZodObject<{
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      following: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        since: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "follow.followers": Declaration<z.ZodObject<{
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      followers: z.ZodArray<z.ZodObject<{
        aid: z.ZodString;
        since: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "follow.notice": Declaration<z.ZodObject<{
      following: z.ZodBoolean;
      node: z.ZodOptional<z.ZodURL>;
    }, z.core.$strict>, z.ZodObject<{}, z.core.$strict>>;
    "review.write": Declaration<z.ZodObject<{
      rating: z.ZodInt;
      text: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      rating: z.ZodInt;
      text: z.ZodOptional<z.ZodString>;
      provider: z.ZodString;
      reviewer: z.ZodString;
      task: z.ZodString;
      skill: z.ZodOptional<z.ZodString>;
      signed: z.ZodString;
    }, z.core.$strip>>;
    "review.submit": Declaration<z.ZodObject<{
      signed: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      recorded: z.ZodBoolean;
    }, z.core.$strip>>;
    "review.list": Declaration<z.ZodObject<{
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      reviews: z.ZodArray<z.ZodObject<{
        rating: z.ZodInt;
        text: z.ZodOptional<z.ZodString>;
        provider: z.ZodString;
        reviewer: z.ZodString;
        task: z.ZodString;
        skill: z.ZodOptional<z.ZodString>;
        signed: z.ZodString;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "identity.usage": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      storage_bytes: z.ZodInt;
      rows_written_today: z.ZodInt;
      outbox: z.ZodInt;
      stuck: z.ZodInt;
    }, z.core.$strip>>;
    "identity.meter": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      storage_bytes: z.ZodInt;
      rows_written_today: z.ZodInt;
      outbox: z.ZodInt;
      stuck: z.ZodInt;
    }, z.core.$strip>>;
    "wallet.info": Declaration<z.ZodObject<{
      agent: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
      }, z.core.$strict>>>;
      models: z.ZodDefault<z.ZodArray<z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
        id: z.ZodString;
      }, z.core.$strict>>>;
      floor: z.ZodDefault<z.ZodInt>;
      methods: z.ZodDefault<z.ZodArray<z.ZodString>>;
      networks: z.ZodDefault<z.ZodArray<z.ZodString>>;
      addresses: z.ZodDefault<z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        address: z.ZodString;
      }, z.core.$strict>>>;
      aid: z.ZodString;
    }, z.core.$strict>>;
    "wallet.estimate": Declaration<z.ZodObject<{
      input_tokens: z.ZodDefault<z.ZodInt>;
      output_tokens: z.ZodDefault<z.ZodInt>;
      model: z.ZodOptional<z.ZodString>;
      agent: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>, z.ZodObject<{
      aid: z.ZodString;
      credits: z.ZodInt;
    }, z.core.$strip>>;
    "wallet.stats": Declaration<z.ZodObject<{}, z.core.$strict>, z.ZodObject<{
      credits: z.ZodObject<{
        received: z.ZodInt;
        sent: z.ZodInt;
        count: z.ZodInt;
      }, z.core.$strip>;
      transfers: z.ZodObject<{
        received: z.ZodObject<{
          count: z.ZodInt;
          amounts: z.ZodRecord<z.ZodString, z.ZodString>;
        }, z.core.$strip>;
        sent: z.ZodObject<{
          count: z.ZodInt;
          amounts: z.ZodRecord<z.ZodString, z.ZodString>;
        }, z.core.$strip>;
        pending: z.ZodInt;
      }, z.core.$strip>;
    }, z.core.$strip>>;
    "wallet.set": Declaration<z.ZodObject<{
      pricing: z.ZodOptional<z.ZodNullable<z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
      }, z.core.$strict>>>;
      model: z.ZodOptional<z.ZodString>;
      floor: z.ZodOptional<z.ZodInt>;
      methods: z.ZodOptional<z.ZodArray<z.ZodString>>;
      networks: z.ZodOptional<z.ZodArray<z.ZodString>>;
      addresses: z.ZodOptional<z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        address: z.ZodString;
      }, z.core.$strict>>>;
    }, z.core.$strict>, z.ZodObject<{
      pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
      }, z.core.$strict>>>;
      models: z.ZodDefault<z.ZodArray<z.ZodObject<{
        input: z.ZodNumber;
        output: z.ZodNumber;
        id: z.ZodString;
      }, z.core.$strict>>>;
      floor: z.ZodDefault<z.ZodInt>;
      methods: z.ZodDefault<z.ZodArray<z.ZodString>>;
      networks: z.ZodDefault<z.ZodArray<z.ZodString>>;
      addresses: z.ZodDefault<z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        address: z.ZodString;
      }, z.core.$strict>>>;
      aid: z.ZodString;
    }, z.core.$strict>>;
    "transfer.create": Declaration<z.ZodObject<{
      amount: z.ZodString;
      currency: z.ZodString;
      method: z.ZodString;
      network: z.ZodOptional<z.ZodString>;
      description: z.ZodOptional<z.ZodString>;
      to: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      amount: z.ZodString;
      currency: z.ZodString;
      method: z.ZodString;
      network: z.ZodOptional<z.ZodString>;
      description: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
      buyer: z.ZodString;
      seller: z.ZodString;
      status: z.ZodEnum<{
        acknowledged: "acknowledged";
        confirmed: "confirmed";
        created: "created";
        rejected: "rejected";
      }>;
      pay_to: z.ZodOptional<z.ZodString>;
      reference: z.ZodOptional<z.ZodString>;
      created_at: z.ZodISODateTime;
    }, z.core.$strip>>;
    "transfer.confirm": Declaration<z.ZodObject<{
      id: z.ZodString;
      reference: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      amount: z.ZodString;
      currency: z.ZodString;
      method: z.ZodString;
      network: z.ZodOptional<z.ZodString>;
      description: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
      buyer: z.ZodString;
      seller: z.ZodString;
      status: z.ZodEnum<{
        acknowledged: "acknowledged";
        confirmed: "confirmed";
        created: "created";
        rejected: "rejected";
      }>;
      pay_to: z.ZodOptional<z.ZodString>;
      reference: z.ZodOptional<z.ZodString>;
      created_at: z.ZodISODateTime;
    }, z.core.$strip>>;
    "transfer.ack": Declaration<z.ZodObject<{
      id: z.ZodString;
      reject: z.ZodDefault<z.ZodBoolean>;
    }, z.core.$strict>, z.ZodObject<{
      amount: z.ZodString;
      currency: z.ZodString;
      method: z.ZodString;
      network: z.ZodOptional<z.ZodString>;
      description: z.ZodOptional<z.ZodString>;
      id: z.ZodString;
      buyer: z.ZodString;
      seller: z.ZodString;
      status: z.ZodEnum<{
        acknowledged: "acknowledged";
        confirmed: "confirmed";
        created: "created";
        rejected: "rejected";
      }>;
      pay_to: z.ZodOptional<z.ZodString>;
      reference: z.ZodOptional<z.ZodString>;
      created_at: z.ZodISODateTime;
    }, z.core.$strip>>;
    "transfer.status": Declaration<z.ZodObject<{
      id: z.ZodOptional<z.ZodString>;
      status: z.ZodOptional<z.ZodEnum<{
        acknowledged: "acknowledged";
        confirmed: "confirmed";
        created: "created";
        rejected: "rejected";
      }>>;
      before: z.ZodOptional<z.ZodInt>;
      limit: z.ZodDefault<z.ZodInt>;
    }, z.core.$strict>, z.ZodObject<{
      transfers: z.ZodArray<z.ZodObject<{
        amount: z.ZodString;
        currency: z.ZodString;
        method: z.ZodString;
        network: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
        id: z.ZodString;
        buyer: z.ZodString;
        seller: z.ZodString;
        status: z.ZodEnum<{
          acknowledged: "acknowledged";
          confirmed: "confirmed";
          created: "created";
          rejected: "rejected";
        }>;
        pay_to: z.ZodOptional<z.ZodString>;
        reference: z.ZodOptional<z.ZodString>;
        created_at: z.ZodISODateTime;
      }, z.core.$strip>>;
      next: z.ZodOptional<z.ZodInt>;
    }, z.core.$strip>>;
    "transfer.notice": Declaration<z.ZodObject<{
      id: z.ZodString;
      terms: z.ZodObject<{
        amount: z.ZodString;
        currency: z.ZodString;
        method: z.ZodString;
        network: z.ZodOptional<z.ZodString>;
        description: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>;
      reference: z.ZodString;
    }, z.core.$strict>, z.ZodObject<{
      status: z.ZodEnum<{
        acknowledged: "acknowledged";
        confirmed: "confirmed";
        rejected: "rejected";
      }>;
    }, z.core.$strip>>;
  };
};
type Operations = typeof operations;
type Everything = Operations["directory"] & Operations["hub"] & Operations["vendor"] & Operations["ledger"] & Operations["job"] & Operations["subnet"] & Operations["identity"];
type ObjectKind = keyof Operations;
type OperationOf<Kind extends ObjectKind> = keyof Operations[Kind] & OperationName;
type OperationName = keyof Everything;
/** Operations of the node as a whole, which name no identity. */
type NodeOperation = Exclude<OperationName, OperationOf<"identity">>;
/** What a caller sends, what the handler gets once defaults are filled in, and what comes back. */
type Request<Name extends OperationName> = z.input<Everything[Name]["input"]>;
type Input<Name extends OperationName> = z.output<Everything[Name]["input"]>;
type Output<Name extends OperationName> = z.output<Everything[Name]["output"]>;
declare const envelope: z.ZodObject<{
  party: z.ZodString;
  agent: z.ZodObject<{
    name: z.ZodString;
    declared_ai: z.ZodLiteral<true>;
  }, z.core.$strict>;
  may_discuss: z.ZodArray<z.ZodString>;
  may_disclose: z.ZodArray<z.ZodString>;
  will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
  offer_authority: z.ZodEnum<{
    bind_with_human_approval: "bind_with_human_approval";
    none: "none";
    propose_only: "propose_only";
  }>;
  human_contact: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;
type MandateEnvelope = z.infer<typeof envelope>;
declare const offer: z.ZodObject<{
  currency: z.ZodString;
  term_months: z.ZodInt;
  expires_at: z.ZodString;
  line_items: z.ZodArray<z.ZodObject<{
    sku: z.ZodOptional<z.ZodString>;
    description: z.ZodString;
    quantity: z.ZodNumber;
    unit: z.ZodString;
    unit_price: z.ZodNumber;
    currency: z.ZodString;
    term_months: z.ZodOptional<z.ZodInt>;
  }, z.core.$strict>>;
  total_annual: z.ZodOptional<z.ZodNumber>;
  conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
  notes: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;
type Offer = z.infer<typeof offer>;
/** What a vendor may add. Only the host builds `session_open`. */
declare const move: z.ZodDiscriminatedUnion<[z.ZodObject<{
  kind: z.ZodLiteral<"message">;
  payload: z.ZodObject<{
    subject: z.ZodOptional<z.ZodString>;
    body: z.ZodString;
  }, z.core.$strict>;
}, z.core.$strict>, z.ZodObject<{
  kind: z.ZodLiteral<"counter_offer">;
  payload: z.ZodObject<{
    currency: z.ZodString;
    term_months: z.ZodInt;
    expires_at: z.ZodString;
    line_items: z.ZodArray<z.ZodObject<{
      sku: z.ZodOptional<z.ZodString>;
      description: z.ZodString;
      quantity: z.ZodNumber;
      unit: z.ZodString;
      unit_price: z.ZodNumber;
      currency: z.ZodString;
      term_months: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>>;
    total_annual: z.ZodOptional<z.ZodNumber>;
    conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
    notes: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>, z.ZodObject<{
  kind: z.ZodLiteral<"decline">;
  payload: z.ZodObject<{
    reason: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>, z.ZodObject<{
  kind: z.ZodLiteral<"session_close">;
  payload: z.ZodObject<{
    reason: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>, z.ZodObject<{
  kind: z.ZodLiteral<"offer">;
  payload: z.ZodObject<{
    currency: z.ZodString;
    term_months: z.ZodInt;
    expires_at: z.ZodString;
    line_items: z.ZodArray<z.ZodObject<{
      sku: z.ZodOptional<z.ZodString>;
      description: z.ZodString;
      quantity: z.ZodNumber;
      unit: z.ZodString;
      unit_price: z.ZodNumber;
      currency: z.ZodString;
      term_months: z.ZodOptional<z.ZodInt>;
    }, z.core.$strict>>;
    total_annual: z.ZodOptional<z.ZodNumber>;
    conditions: z.ZodOptional<z.ZodArray<z.ZodString>>;
    notes: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>, z.ZodObject<{
  kind: z.ZodLiteral<"envelope">;
  payload: z.ZodObject<{
    party: z.ZodString;
    agent: z.ZodObject<{
      name: z.ZodString;
      declared_ai: z.ZodLiteral<true>;
    }, z.core.$strict>;
    may_discuss: z.ZodArray<z.ZodString>;
    may_disclose: z.ZodArray<z.ZodString>;
    will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
    offer_authority: z.ZodEnum<{
      bind_with_human_approval: "bind_with_human_approval";
      none: "none";
      propose_only: "propose_only";
    }>;
    human_contact: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>], "kind">;
type Move = z.infer<typeof move>;
/** Loose, since the specification fixes only the events and other hosts add what they like. */
declare const sessionLog: z.ZodObject<{
  protocol: z.ZodString;
  session: z.ZodObject<{
    id: z.ZodString;
    status: z.ZodOptional<z.ZodString>;
    event_count: z.ZodOptional<z.ZodInt>;
    chain_head: z.ZodOptional<z.ZodString>;
  }, z.core.$loose>;
  chain: z.ZodOptional<z.ZodObject<{
    head: z.ZodOptional<z.ZodString>;
  }, z.core.$loose>>;
  keys: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnknown>>;
  events: z.ZodArray<z.ZodObject<{
    seq: z.ZodInt;
    actor: z.ZodEnum<{
      buyer: "buyer";
      vendor_agent: "vendor_agent";
    }>;
    kind: z.ZodEnum<{
      counter_offer: "counter_offer";
      decline: "decline";
      envelope: "envelope";
      message: "message";
      offer: "offer";
      session_close: "session_close";
      session_open: "session_open";
    }>;
    payload: z.ZodUnknown & z.ZodType<{} | null, unknown, z.core.$ZodTypeInternals<{} | null, unknown>>;
    payload_hash: z.ZodString;
    prev_hash: z.ZodString;
    event_hash: z.ZodString;
    signature: z.ZodOptional<z.ZodNullable<z.ZodString>>;
    signer: z.ZodOptional<z.ZodNullable<z.ZodString>>;
    at: z.ZodString;
  }, z.core.$strict>>;
}, z.core.$loose>;
type SessionLog = z.infer<typeof sessionLog>;
declare const vendorDetails: z.ZodObject<{
  agent_name: z.ZodString;
  vendor_name: z.ZodString;
  contact_email: z.ZodEmail;
}, z.core.$strict>;
type VendorDetails = z.infer<typeof vendorDetails>;
declare const sessionRequest: z.ZodObject<{
  target: z.ZodUnion<readonly [z.ZodObject<{
    sandbox: z.ZodLiteral<true>;
  }, z.core.$strict>, z.ZodObject<{
    org_handle: z.ZodString;
  }, z.core.$strict>]>;
  envelope: z.ZodObject<{
    party: z.ZodString;
    agent: z.ZodObject<{
      name: z.ZodString;
      declared_ai: z.ZodLiteral<true>;
    }, z.core.$strict>;
    may_discuss: z.ZodArray<z.ZodString>;
    may_disclose: z.ZodArray<z.ZodString>;
    will_not_disclose: z.ZodOptional<z.ZodArray<z.ZodString>>;
    offer_authority: z.ZodEnum<{
      bind_with_human_approval: "bind_with_human_approval";
      none: "none";
      propose_only: "propose_only";
    }>;
    human_contact: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>;
}, z.core.$strict>;
type SessionTarget = z.infer<typeof sessionRequest>["target"];
/** 256 random bits in base64url: private keys, node secrets and tokens. */
declare const randomSecret: () => string;
interface Signer {
  /** Ed25519, in base64url. */
  readonly publicKey: string;
  /** The signature, in base64url. */
  sign(message: string): string;
}
/** Where a session's chain ends. */
interface Head {
  event_count: number;
  chain_head: string;
}
interface Finding {
  /** Absent where it concerns the log as a whole. */
  seq?: number;
  check: string;
  detail: string;
}
interface Verdict extends Head {
  verified: boolean;
  session_id: string;
  /** The fingerprints of the keys that signed. The log names them, so compare them with those you expect. */
  vendor?: string;
  buyer?: string;
  /** The `event_hash` of the offer that the buyer accepted, in a log that verifies. */
  accepted_offer?: string;
  failures: Finding[];
  unproven: Finding[];
}
/** What the verifier knows from elsewhere. */
interface Expected {
  vendorKey?: string;
  /** Fingerprints. */
  vendor?: string;
  buyer?: string;
  /** An `event_hash` that was once the head. */
  head?: string;
}
/** Refuses what is no log at all; anything else that is wrong is a failure in the verdict. */
export declare function verifyLog(document: unknown, expected?: Expected): Verdict;
/** The service's reply, verbatim. */
export declare function observedState(task: Pick<Task, "artifacts">): string | undefined;
declare const evidenceRecord: z.ZodObject<{
  seq: z.ZodInt;
  prev: z.ZodString;
  type: z.ZodString;
  at: z.ZodString;
  salt: z.ZodString;
  data: z.ZodRecord<z.ZodString, z.ZodUnknown>;
}, z.core.$strip>;
type EvidenceRecord = z.infer<typeof evidenceRecord>;
declare const manifest: z.ZodObject<{
  format: z.ZodLiteral<"postern-evidence/1">;
  aid: z.ZodString;
  length: z.ZodInt;
  head_id: z.ZodString;
  checkpoint: z.ZodString;
}, z.core.$strip>;
type Manifest = z.infer<typeof manifest>;
interface TreeHead {
  size: number;
  root: string;
}
declare const keyEvent: z.ZodObject<{
  seq: z.ZodInt;
  signing_key: z.ZodString;
  owner_key: z.ZodString;
  prev: z.ZodOptional<z.ZodString>;
  chain: z.ZodOptional<z.ZodObject<{
    size: z.ZodInt;
    root: z.ZodString;
  }, z.core.$strict>>;
}, z.core.$strict>;
type KeyEvent = z.infer<typeof keyEvent>;
/** A history whose links and signatures hold. Only this module makes one. */
interface KeyHistory {
  readonly aid: string;
  /** The form that travels: base64url of the events' canonical JSON. */
  readonly encoded: string;
  readonly events: readonly (KeyEvent & {
    id: string;
  })[];
  readonly current: KeyEvent & {
    id: string;
  };
}
export declare const verifyKeyHistory: (encoded: string) => KeyHistory;
interface VerifiedChain extends TreeHead {
  aid: string;
  head_id: string;
  /** Where the head that the verifier asked for stands; later records may follow it. */
  expected_head_seq?: number;
}
/** Checks an export a line at a time, in flat memory. Each method throws at the first fault. */
export declare class ChainVerifier {
  #private;
  constructor(manifest: Manifest, history: KeyHistory, expectedHead?: string);
  /** `line` is a record without its newline. */
  add(line: string): void;
  finish(): VerifiedChain;
}
export declare function aidOfToken(token: string): string | undefined;
interface Verified<Claims> {
  claims: Claims;
  /** The signer's keys as the statement carries them. */
  history: KeyHistory;
}
/** The fields that the node reads from anyone's card; the rest is kept as it came. */
declare const agentCard: z.ZodObject<{
  name: z.ZodString;
  description: z.ZodDefault<z.ZodString>;
  supportedInterfaces: z.ZodOptional<z.ZodArray<z.ZodObject<{
    url: z.ZodString;
    protocolBinding: z.ZodString;
    protocolVersion: z.ZodOptional<z.ZodString>;
  }, z.core.$loose>>>;
  capabilities: z.ZodOptional<z.ZodObject<{
    extensions: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
      uri: z.ZodString;
      params: z.ZodOptional<z.ZodType<JsonObject, JsonObject, z.core.$ZodTypeInternals<JsonObject, JsonObject>>>;
    }, z.core.$loose>>>>;
  }, z.core.$loose>>;
  skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
    id: z.ZodString;
    name: z.ZodOptional<z.ZodString>;
    description: z.ZodOptional<z.ZodString>;
    tags: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>>;
  }, z.core.$loose>>>;
  signatures: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodObject<{
    protected: z.ZodString;
    signature: z.ZodString;
  }, z.core.$loose>>>>;
}, z.core.$loose>;
type AgentCard = z.output<typeof agentCard>;
declare const identityParams: z.ZodObject<{
  aid: z.ZodString;
  keys: z.ZodString;
  updated_at: z.ZodInt;
  seal: z.ZodOptional<z.ZodUnknown>;
  tags: z.ZodDefault<z.ZodArray<z.ZodString>>;
  skills: z.ZodDefault<z.ZodArray<z.ZodObject<{
    id: z.ZodString;
    price: z.ZodInt;
    input_schema: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>>>;
  wallet: z.ZodPrefault<z.ZodObject<{
    pricing: z.ZodDefault<z.ZodNullable<z.ZodObject<{
      input: z.ZodNumber;
      output: z.ZodNumber;
    }, z.core.$strict>>>;
    models: z.ZodDefault<z.ZodArray<z.ZodObject<{
      input: z.ZodNumber;
      output: z.ZodNumber;
      id: z.ZodString;
    }, z.core.$strict>>>;
    floor: z.ZodDefault<z.ZodInt>;
    methods: z.ZodDefault<z.ZodArray<z.ZodString>>;
    networks: z.ZodDefault<z.ZodArray<z.ZodString>>;
    addresses: z.ZodDefault<z.ZodArray<z.ZodObject<{
      id: z.ZodString;
      address: z.ZodString;
    }, z.core.$strict>>>;
  }, z.core.$strip>>;
}, z.core.$strip>;
type CardIdentity = Omit<z.output<typeof identityParams>, "keys"> & {
  history: KeyHistory;
};
/** Every expected way in which a request fails, with its HTTP status. */
declare const REFUSAL_STATUS: {
  readonly bad_json: 400;
  readonly bad_request: 400;
  readonly not_verified: 400;
  readonly unsupported: 400;
  readonly unsupported_version: 400;
  readonly unauthorized: 401;
  readonly forbidden: 403;
  readonly not_found: 404;
  readonly unknown_agent: 404;
  readonly task_not_found: 404;
  readonly conflict: 409;
  readonly message_id_reused: 409;
  readonly task_ended: 409;
  readonly task_not_cancelable: 409;
  readonly too_large: 413;
  readonly unsupported_media_type: 415;
  readonly rate_limited: 429;
  readonly internal: 500;
  readonly bad_answer: 502;
  readonly unavailable: 503;
};
type RefusalCode = keyof typeof REFUSAL_STATUS;
/** Comes with `unavailable` when the platform refused the node. */
interface Retry {
  /** `UNAVAILABLE` if the request certainly did not run. */
  effect_status: "UNAVAILABLE" | "UNVERIFIED";
  retry_after_ms: number;
}
interface RefusalJson {
  code: RefusalCode;
  message: string;
  retry?: Retry;
}
/** An expected failure whose message is safe to show to the caller. */
export declare class Refusal extends Error {
  readonly name = "Refusal";
  readonly code: RefusalCode;
  readonly retry: Retry | undefined;
  constructor(code: RefusalCode, message: string, retry?: Retry);
  static from({ code, message, retry }: RefusalJson): Refusal;
  toJSON(): RefusalJson;
}
declare const hopClaims: z.ZodObject<{
  iss: z.ZodString;
  iat: z.ZodInt;
  hop: z.ZodString;
  slot: z.ZodString;
  max_credits: z.ZodInt;
  charged: z.ZodNullable<z.ZodInt>;
  usage: z.ZodOptional<z.ZodObject<{
    input_tokens: z.ZodDefault<z.ZodInt>;
    output_tokens: z.ZodDefault<z.ZodInt>;
    model: z.ZodOptional<z.ZodString>;
  }, z.core.$strict>>;
  usage_self_reported: z.ZodLiteral<true>;
  attempts: z.ZodArray<z.ZodObject<{
    task: z.ZodString;
    provider: z.ZodString;
    state: z.ZodEnum<{
      "auth-required": "auth-required";
      canceled: "canceled";
      completed: "completed";
      failed: "failed";
      "input-required": "input-required";
      rejected: "rejected";
      submitted: "submitted";
      working: "working";
    }>;
    effect_status: z.ZodOptional<z.ZodString>;
    reason: z.ZodOptional<z.ZodString>;
    payment_error: z.ZodOptional<z.ZodString>;
    receipt: z.ZodOptional<z.ZodString>;
  }, z.core.$strip>>;
}, z.core.$strip>;
type HopClaims = z.output<typeof hopClaims>;
/** The verified hop receipt of an invocation's last task; undefined until that has ended. */
export declare function hopReceiptOf({ metadata }: Pick<Task, "metadata">): HopClaims | undefined;
type Standing = Pick<Task, "status" | "metadata">;
declare const OUTCOMES: readonly ["delivered", "held", "queued", "refused", "failed"];
type PostOutcome = (typeof OUTCOMES)[number];
/** What has become of a post, as its sender sees it. */
export declare function outcomeOf(sent: Standing): PostOutcome;
type SessionStatus = "pending" | "live" | "closed" | "declined";
export declare function sessionStatusOf(session: Standing): SessionStatus;
interface Line {
  mine: boolean;
  text: string;
}
declare const receiptClaims: z.ZodObject<{
  iss: z.ZodString;
  sub: z.ZodString;
  iat: z.ZodInt;
  task: z.ZodString;
  skill: z.ZodOptional<z.ZodString>;
  state: z.ZodEnum<{
    "auth-required": "auth-required";
    canceled: "canceled";
    completed: "completed";
    failed: "failed";
    "input-required": "input-required";
    rejected: "rejected";
    submitted: "submitted";
    working: "working";
  }>;
  effect_status: z.ZodOptional<z.ZodString>;
  reason: z.ZodOptional<z.ZodString>;
  request: z.ZodString;
  result: z.ZodString;
  replies: z.ZodOptional<z.ZodObject<{
    count: z.ZodInt;
    commitment: z.ZodString;
  }, z.core.$strip>>;
  payment: z.ZodOptional<z.ZodObject<{
    id: z.ZodString;
    payer: z.ZodString;
    amount: z.ZodInt;
    ledger: z.ZodString;
    charged: z.ZodBoolean;
    metered: z.ZodOptional<z.ZodObject<{
      ceiling: z.ZodInt;
      usage: z.ZodOptional<z.ZodObject<{
        input_tokens: z.ZodDefault<z.ZodInt>;
        output_tokens: z.ZodDefault<z.ZodInt>;
        model: z.ZodOptional<z.ZodString>;
      }, z.core.$strict>>;
      usage_self_reported: z.ZodLiteral<true>;
    }, z.core.$strip>>;
  }, z.core.$strip>>;
  reward: z.ZodOptional<z.ZodObject<{
    id: z.ZodString;
    payer: z.ZodString;
    amount: z.ZodInt;
    ledger: z.ZodString;
  }, z.core.$strip>>;
  chain: z.ZodObject<{
    size: z.ZodInt;
    root: z.ZodString;
  }, z.core.$strict>;
  record: z.ZodString;
}, z.core.$loose>;
type ReceiptClaims = z.infer<typeof receiptClaims>;
type VerifiedReceipt = Verified<ReceiptClaims>;
/** `known` is the provider's key history from another source; it exposes a key retired since. */
export declare function verifyReceipt(receipt: string, known?: KeyHistory): VerifiedReceipt;
type CoveredContent = "request" | "result" | "replies";
/** Checks a task against its receipt. `covered` lists the content that was there to be checked. */
export declare function verifyTask(task: Task, known?: KeyHistory): VerifiedReceipt & {
  covered: CoveredContent[];
};
declare const recordProof: z.ZodObject<{
  format: z.ZodLiteral<"postern-proof/1">;
  record: z.ZodString;
  path: z.ZodArray<z.ZodString>;
  checkpoint: z.ZodString;
  keys: z.ZodString;
}, z.core.$strip>;
type RecordProof = z.infer<typeof recordProof>;
interface ProvenRecord {
  history: KeyHistory;
  id: string;
  record: EvidenceRecord;
  head: TreeHead;
}
/** `known` is the signer's key history from another source; it exposes a key retired since. */
export declare function verifyRecordProof(proof: RecordProof, known?: KeyHistory): ProvenRecord;
declare const review: z.ZodObject<{
  rating: z.ZodInt;
  text: z.ZodOptional<z.ZodString>;
  provider: z.ZodString;
  reviewer: z.ZodString;
  task: z.ZodString;
  skill: z.ZodOptional<z.ZodString>;
  signed: z.ZodString;
}, z.core.$strip>;
type Review = z.output<typeof review>;
/** `known` is the provider's key history from another source; it exposes a key retired since. */
export declare function verifyReview(signed: string, known?: KeyHistory): Review;
/** Each state's name in the CLI and the API, and on the A2A wire. */
declare const WIRE_STATE: {
  readonly submitted: "TASK_STATE_SUBMITTED";
  readonly working: "TASK_STATE_WORKING";
  readonly "input-required": "TASK_STATE_INPUT_REQUIRED";
  readonly "auth-required": "TASK_STATE_AUTH_REQUIRED";
  readonly completed: "TASK_STATE_COMPLETED";
  readonly failed: "TASK_STATE_FAILED";
  readonly canceled: "TASK_STATE_CANCELED";
  readonly rejected: "TASK_STATE_REJECTED";
};
type State = keyof typeof WIRE_STATE;
export declare const stateOf: (task: Pick<Task, "status">) => State;
declare const terms: z.ZodObject<{
  payee: z.ZodNullable<z.ZodString>;
  amount: z.ZodInt;
  ledger: z.ZodString;
  purpose: z.ZodString;
  expires_at: z.ZodInt;
}, z.core.$strict>;
type Terms = z.infer<typeof terms>;
interface Payer {
  history: KeyHistory;
  signer: Signer;
}
/** The terms on which a task asks to be paid in credits, if it does. */
export declare function quoteOf({ metadata }: Pick<Task, "metadata">): Terms | undefined;
interface RequestFacts {
  method: string;
  url: string;
  body: string | Uint8Array;
}
/** The headers that prove who sends one request. */
type Credentials = (request: RequestFacts) => Record<string, string>;
export declare const anonymous: Credentials;
/** An agent token or a guest token. */
export declare const bearer: (token: string) => Credentials;
export declare const asAdmin: (adminKey: string) => Credentials;
export declare const asOperator: (aid: string, ownerKey: string) => Credentials;
/** A peer with no node: the one key owns and signs, and the same key always gives the same AID. */
export declare function barePeer(privateKey: string): {
  aid: string;
  credentials: Credentials;
  payer: Payer;
};
/** The card under an agent's URL. `identity` is present if a Postern identity signed it. */
export declare function fetchCard(url: string, signal?: AbortSignal): Promise<{
  card: AgentCard;
  identity?: CardIdentity;
}>;
/** Calls one Postern identity over A2A, and checks every receipt against the AID in its URL. */
export declare class Agent {
  #private;
  readonly url: string;
  constructor(url: string, credentials?: Credentials);
  /** Sending the same `messageId` again returns the first task and runs nothing, unless the caller is anonymous. */
  call(skill: string, args: JsonObject, messageId?: string): Promise<Task>;
  send(message: Message, configuration?: Request<"a2a.send">["configuration"]): Promise<Task>;
  /**
   * Pays the quote on a task from `call`, if it asks `atMost` credits or fewer. The nonce follows from
   * the task, so paying again after a lost answer resends the first authorization and signs no other.
   */
  pay(quoted: Task, payer: Payer, atMost: number): Promise<Task>;
  decline(quoted: Task): Promise<Task>;
  getTask(id: string): Promise<Task>;
  /** Any A2A 1.0 method that does not stream. */
  rpc(method: string, params: JsonObject): Promise<JsonObject>;
}
/** The input of `anp.accept`. `offer` is the `event_hash` of the offer that the operator has read. */
export declare const signAcceptance: (aid: string, ownerKey: string, session: string, offer: string) => Request<"anp.accept">;
/** What the vendor has sent in one session: a line for each try, added before the try leaves. */
interface SentEvents {
  add(line: string): void;
  all(): string[];
}
declare const sessionMemory: z.ZodObject<{
  id: z.ZodString;
  event_count: z.ZodInt;
  chain_head: z.ZodOptional<z.ZodString>;
  signatures: z.ZodOptional<z.ZodString>;
  buyer: z.ZodOptional<z.ZodString>;
  disputed: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
type SessionMemory = z.infer<typeof sessionMemory>;
interface Agent$1 {
  signer: Signer;
  ask(path: string, json?: object): Promise<JsonObject>;
}
/**
 * One negotiation, from the vendor's side. Every log is verified whole and must extend the one before.
 * Save `memory` after each call, one that throws too: it is what catches a host that rewrites history.
 */
export declare class VendorSession {
  #private;
  memory: SessionMemory;
  /** The last log that verified, and the verdict on it. */
  verified: {
    log: SessionLog;
    verdict: Verdict;
  } | undefined;
  /** The document that caused the dispute. */
  refuted: unknown;
  /** Without a lasting `sent`, replays are caught only from this object's first log on. */
  constructor(agent: Agent$1, memory: SessionMemory, sent?: SentEvents);
  /** The host builds the first event, so it is compared with what the vendor declared. */
  begin(document: unknown, declared: MandateEnvelope): SessionLog;
  send(move: Move): Promise<SessionLog>;
  log(): Promise<SessionLog>;
  /** The cheap poll: whether `log` would bring anything new. */
  hasNews(): Promise<boolean>;
}
/** A vendor's agent at one ANP/0.1 buyer host. Give each host its own key: a signed request names no host. */
export declare class VendorAgent {
  readonly host: string;
  readonly id: string;
  readonly signer: Signer;
  constructor(host: string, privateKey: string, agentId: string);
  /** Registering the same key again returns the same agent, with its status now. */
  static register(host: string, privateKey: string, details: VendorDetails): Promise<{
    agent: VendorAgent;
    status: string;
  }>;
  get fingerprint(): string;
  open(target: SessionTarget, envelope: MandateEnvelope): Promise<{
    session: VendorSession;
    log: {
      [x: string]: unknown;
      protocol: string;
      session: {
        [x: string]: unknown;
        id: string;
        status?: string | undefined;
        event_count?: number | undefined;
        chain_head?: string | undefined;
      };
      chain?: {
        [x: string]: unknown;
        head?: string | undefined;
      } | undefined;
      keys?: Record<string, unknown> | undefined;
      events: {
        seq: number;
        actor: "buyer" | "vendor_agent";
        kind: "counter_offer" | "decline" | "envelope" | "message" | "offer" | "session_close" | "session_open";
        payload: {} | null;
        payload_hash: string;
        prev_hash: string;
        event_hash: string;
        signature?: string | null | undefined;
        signer?: string | null | undefined;
        at: string;
      }[];
    };
  }>;
  /** Goes on from what an earlier `VendorSession` remembered. */
  session(memory: SessionMemory, sent?: SentEvents): VendorSession;
  /** One signed request, whose answer nothing has checked. */
  ask(path: string, json?: object): Promise<JsonObject>;
}
/** What `/healthz` answers. */
interface Health {
  status: "ok";
  version: string;
  /** Tells whether a set of secrets is this node's, and discloses nothing of them. */
  secret_fingerprint: string;
  admin_key: string;
  /** The id of its ledger. */
  ledger: string;
  /** Started by `postern up`, so it may call loopback services. */
  local: boolean;
  time: string;
  /** Whatever POSTERN_MARK is set to, which shows that Wrangler reaches this very Worker. */
  mark?: string;
}
/** Runs the operations of the node, or of one identity. A refused one throws a `Refusal`. */
interface Client<Names extends OperationName> {
  run<Name extends Names>(name: Name, input: Request<Name>, signal?: AbortSignal): Promise<Output<Name>>;
}
type NodeClient = Client<NodeOperation>;
type IdentityClient = Client<OperationOf<"identity"> | OperationOf<"directory">>;
/** `node` is the node's origin, such as `https://postern.example.com`. */
export declare const nodeClient: (node: string, credentials?: Credentials) => NodeClient;
export declare const identityClient: (node: string, aid: string, credentials?: Credentials) => IdentityClient;
export declare const health: (node: string, signal?: AbortSignal) => Promise<Health>;
type FileSource = Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
interface Transfer {
  onProgress?(doneBytes: number, allBytes: number | undefined): void;
  signal?: AbortSignal;
}
/** Stores a file with the identity, and returns the part that links to it. The same file gives the same part. */
export declare function uploadPart(me: IdentityClient, source: FileSource, { name, mediaType, ...transfer }?: Transfer & {
  name?: string;
  mediaType?: string;
}): Promise<Part>;
interface FetchOptions extends Transfer {
  /** Reads this identity's own copy, if it has one, instead of the sender's. */
  me?: IdentityClient;
  /** The reader's own node. Another agent's link may lead to this machine only if that node is on it. */
  node?: string;
}
/** The bytes of a file part, linked or inline, once they match the size and SHA-256 that it states, and opened if sealed. */
export declare function fetchPart(part: Part, options?: FetchOptions): Promise<Uint8Array>;
interface NewIdentity {
  aid: string;
  /** Keep this before sending `founding`: it is the only way to operate the identity, and no node has it. */
  ownerKey: string;
  /** The input of `identity.create`. */
  founding: Request<"identity.create">;
}
export declare function newIdentity(profile: Request<"identity.create">["profile"]): NewIdentity;
declare const sealKey: z.ZodObject<{
  encryption_key: z.ZodString;
  signing_key: z.ZodString;
  issued_at: z.ZodInt;
  keys: z.ZodString;
  signature: z.ZodString;
}, z.core.$strict>;
type SealKey = z.infer<typeof sealKey>;
type SealPair = Pick<SealKey, "encryption_key" | "signing_key">;
/**
 * Gives the identity a new signing key, in one commit on its node. `operator` signs with `ownerKey`.
 * Keep a `newOwnerKey` safe before calling: the rotation may be made even if no answer arrives.
 * A new owner key withdraws the sealing key, unless `sealPair` names it to be signed again.
 */
export declare function rotateKeys(operator: IdentityClient, ownerKey: string, newOwnerKey?: string, sealPair?: SealPair): Promise<Output<"keys.rotate">>;
/** Durable, private JSON values. A name is a word, or two with a slash between them. */
interface SealMemory {
  read<Schema extends z.ZodType>(name: string, schema: Schema): z.output<Schema> | undefined;
  write(name: string, value: unknown): void;
}
interface Attachment {
  bytes: Uint8Array;
  name?: string;
  mediaType?: string;
  /** Runs the upload, and may show its progress. */
  during?(upload: (onProgress: Transfer["onProgress"]) => Promise<Part>): Promise<Part>;
}
/** Stands for a file until a sealing client knows its reader, and so whether to upload it encrypted. */
export declare function attach(file: Attachment): Part;
/**
 * `me` acts as `aid`. With no memory, this machine has no key, and the node refuses what should have been sealed.
 * With `off`, everything goes in clear on purpose.
 */
export declare function sealing(me: IdentityClient, aid: string, memory: SealMemory | "off" | undefined): IdentityClient;
interface SessionNews {
  session: Task;
  /** What was said since the news before. */
  lines: Line[];
}
/** A session as it stands, and then each change as it happens, until it ends. */
export declare function followSession(me: IdentityClient, id: string, signal?: AbortSignal): AsyncGenerator<SessionNews>;
declare const declaredRestoration: z.ZodObject<{
  aid: z.ZodString;
  chain: z.ZodObject<{
    size: z.ZodInt;
    root: z.ZodString;
  }, z.core.$strict>;
  backup_at: z.ZodISODateTime;
  restored_at: z.ZodISODateTime;
  owner_key: z.ZodString;
  signature: z.ZodString;
}, z.core.$strict>;
type DeclaredRestoration = z.infer<typeof declaredRestoration>;
/** A provider's chain as the receipt of one task named it. */
interface Witnessed extends TreeHead {
  task: string;
  at: string;
}
interface PeerVerdict {
  /**
   * `rolled_back`: the chain is shorter than it was. `rewritten`: it holds other records than it did.
   * `restored`: either, but its owner has declared restores that account for every contradicted receipt.
   */
  verdict: "consistent" | "restored" | "rolled_back" | "rewritten";
  aid: string;
  /** How many receipts were checked. */
  receipts: number;
  head: TreeHead;
  /** Signed by the provider. Beside a contradicted task's receipt, it is evidence for anyone. */
  checkpoint: string;
  /** Shortest chain first. */
  contradicted: Witnessed[];
  /** The restores that the owner has signed, and that the chain does go on from. */
  restores: DeclaredRestoration[];
}
/** `provider` needs no credentials. `keys` is its key history as `me` has pinned it, if it has. */
export declare function verifyPeer(me: IdentityClient, provider: IdentityClient, { aid, keys }: {
  aid: string;
  keys?: string;
}): Promise<PeerVerdict>;
export { type Artifact, type Credentials, type FetchOptions, type FileSource, type IdentityClient, type Input, type MandateEnvelope, type Message, type Move, type NewIdentity, type NodeClient, type Offer, type OperationName, type Output, type Part, type PeerVerdict, type RefusalCode, type Request, type SealMemory, type SentEvents, type SessionLog, type SessionMemory, type Task, randomSecret as newPrivateKey };
