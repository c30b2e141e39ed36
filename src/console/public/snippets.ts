// Lines to paste. The URL and the skill come from a card, so each is quoted for where it stands.
import { callPart } from "../../protocol/capability-call.ts";
import { shellWord } from "../../protocol/wording.ts";

/** A terminal acts on control codes even between quotes. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "\uFFFD");

const GREETING = "Hello";

/** Without a skill, the lines send free text. */
export function snippetsFor(address: string, skillId: string | undefined): Record<string, string> {
  const [url, skill] = [printable(address), skillId && printable(skillId)];
  const part = skill ? callPart({ skill, args: {} }) : { text: GREETING };
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [part] };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
  return {
    "Command line": `postern delegate ${shellWord(url)} ${skill ? `--capability ${shellWord(skill)} --args '{}'` : GREETING}`,
    curl: [
      `curl ${shellWord(url)}`,
      "  -H 'Content-Type: application/json' -H 'A2A-Version: 1.0'",
      `  -d ${shellWord(request)}`,
    ].join(" \\\n"),
    "A2A SDK for JavaScript": [
      'import { SendMessageRequest } from "@a2a-js/sdk";',
      'import { ClientFactory } from "@a2a-js/sdk/client";',
      "",
      `const client = await new ClientFactory().createFromUrl(${JSON.stringify(url)});`,
      `const parts = [${JSON.stringify(part)}];`,
      'const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts };',
      "console.log(await client.sendMessage(SendMessageRequest.fromJSON({ message })));",
    ].join("\n"),
  };
}
