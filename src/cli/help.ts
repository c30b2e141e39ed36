import { AREAS, namesIn } from "./areas.ts";
import { columns } from "./output.ts";

const EVERYDAY = {
  up: "Run a node on this machine",
  id: "Create, list and choose identities",
  config: "Put services behind an identity, and set its limits",
  delegate: "Call another agent's capability, or send it a task in text",
  inbox: "See the tasks and messages that others sent",
  verify: "Check a chain, receipt or proof offline",
};

/** One screen: the everyday commands explained, and every command by name. It loads none of them. */
export function overview(): string {
  const explained = Object.entries(EVERYDAY).map(([name, purpose]) => [`  ${name}`, purpose]);
  const named = Object.entries(AREAS).map(([area, groups]) => [`  ${area}`, namesIn(groups).join(", ")]);
  return `Usage: postern [--id NAME] [--node URL] [--json] COMMAND

${columns([...explained, [], ...named]).join("\n")}

More on each: postern COMMAND --help. Those marked ★ there ask before they act.
`;
}
