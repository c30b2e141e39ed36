// All that the nodes have acknowledged to their agents, as plain data. Agents are named by AID.

interface Line {
  by: string;
  text: string;
}

/** A task that its requester's node has taken. */
export interface Sent {
  id: string;
  from: string;
  to: string;
  /** The text of a message for the inbox. */
  mail?: string;
  /** The messages of a conversation or a session that either node has taken, in order. */
  said?: Line[];
  isSession?: boolean;
  /** Its provider's node has said that it completed. */
  completed?: boolean;
}

export interface Posted {
  id: string;
  creator: string;
  reward: number;
  seats: number;
  /** The workers whose submissions were taken, and not turned down. */
  submitted: string[];
}

export interface Invoked {
  from: string;
  /** One of its attempts. */
  task: string;
  note: string;
}

export interface Founded {
  id: string;
  owner: string;
  /** Who was let in and not evicted. */
  members: string[];
}

export interface Uploaded {
  owner: string;
  url: string;
  text: string;
  /** Before any rent. */
  expiresAt: number;
  rented: boolean;
  /** The task whose reply links to it. */
  task?: string;
}

export class Acknowledged {
  sent: Sent[] = [];
  jobs: Posted[] = [];
  invocations: Invoked[] = [];
  subnets: Founded[] = [];
  files: Uploaded[] = [];
  grants: { origin: string; to: string; amount: number }[] = [];
  rotations: { aid: string; retiredOwnerKey?: string }[] = [];
}
