export interface Report {
  verified: boolean;
  title: string;
  /** What is wrong. */
  faults?: string[];
  /** The records or events at fault, as the file has them. */
  excerpts?: [label: string, text: string][];
  facts?: Record<string, string | number | undefined>;
  shows?: string[];
  leavesOpen?: string[];
}

const MAX_FAULTS = 20;
const MAX_EXCERPT = 4000;

/** Strings become text nodes, so nothing from a file is ever markup. */
function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const list = (heading: string, items: string[] = []): HTMLElement[] =>
  items.length > 0
    ? [element("h3", "", heading), element("ul", "", ...items.map((item) => element("li", "", item)))]
    : [];

export function render({ verified, title, faults, excerpts = [], facts = {}, shows, leavesOpen }: Report) {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  return element(
    "section",
    `card report ${verified ? "good" : "bad"}`,
    element("h2", "", title),
    ...list("What is wrong", faults?.slice(0, MAX_FAULTS)),
    ...excerpts
      .slice(0, MAX_FAULTS)
      .flatMap(([label, text]) => [element("h3", "", label), element("pre", "", text.slice(0, MAX_EXCERPT))]),
    element(
      "dl",
      "facts",
      ...known.flatMap(([name, value]) => [
        element("dt", "", name),
        element("dd", "", element("code", "", String(value))),
      ]),
    ),
    ...list("This shows", shows),
    ...list("It does not show", leavesOpen),
  );
}
