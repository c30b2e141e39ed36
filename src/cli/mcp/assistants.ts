// Where each coding assistant keeps the MCP servers and skills of its user.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface Assistant {
  title: string;
  format: "json" | "toml";
  config: string;
  skills: string;
}

export const ASSISTANTS = {
  "claude-code": (): Assistant => {
    const moved = process.env.CLAUDE_CONFIG_DIR;
    return {
      title: "Claude Code",
      format: "json",
      config: resolve(moved || homedir(), ".claude.json"),
      skills: resolve(moved || join(homedir(), ".claude"), "skills"),
    };
  },
  cursor: (): Assistant => ({
    title: "Cursor",
    format: "json",
    config: join(homedir(), ".cursor", "mcp.json"),
    skills: join(homedir(), ".cursor", "skills"),
  }),
  codex: (): Assistant => ({
    title: "Codex",
    format: "toml",
    config: resolve(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml"),
    skills: join(homedir(), ".agents", "skills"),
  }),
};

export type AssistantName = keyof typeof ASSISTANTS;
