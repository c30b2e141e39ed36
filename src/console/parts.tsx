/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// What pages are made of. JSX escapes every string, and no address comes from another agent.
import type { Child, PropsWithChildren } from "hono/jsx";
import { shorten } from "../protocol/wording.ts";
import { fromNow } from "./format.ts";

export type Tone = "good" | "warn" | "bad" | "info";

export const Badge = ({ tone, children }: PropsWithChildren<{ tone?: Tone }>) => (
  <span class={`badge ${tone ?? ""}`}>{children}</span>
);

/** Someone else's words, kept from reordering the text around them. */
export const Words = ({ text, most }: { text: string; most: number }) => <bdi>{shorten(text, most)}</bdi>;

export function Time({ at }: { at: string | number | undefined }) {
  const date = new Date(at ?? Number.NaN);
  if (Number.isNaN(date.getTime())) return <span>–</span>;
  return (
    <time datetime={date.toISOString()} title={date.toUTCString()}>
      {fromNow(date.getTime())}
    </time>
  );
}

export const Command = ({ children }: { children: string }) => (
  <div class="command">
    <pre>{children}</pre>
    <button type="button" class="copy">
      Copy
    </button>
  </div>
);

export const Heading = ({ title, lead, children }: PropsWithChildren<{ title: Child; lead?: Child }>) => (
  <header class="heading">
    <div>
      <h1>{title}</h1>
      {lead && <p>{lead}</p>}
    </div>
    {children && <div class="actions">{children}</div>}
  </header>
);

export const Card = ({ title, aside, children }: PropsWithChildren<{ title?: Child; aside?: Child }>) => (
  <section class="card">
    {title && (
      <header>
        <h2>{title}</h2>
        {aside && <span class="muted">{aside}</span>}
      </header>
    )}
    {children}
  </section>
);

export const Empty = ({
  title,
  command,
  children,
}: PropsWithChildren<{ title: string; command?: string }>) => (
  <section class="card empty">
    <h2>{title}</h2>
    {children}
    {command && <Command>{command}</Command>}
  </section>
);

/** Facts without a value are left out. */
export const Facts = ({ of }: { of: Record<string, Child> }) => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </>
      ))}
  </dl>
);

export const Figures = ({ of }: { of: Record<string, Child> }) => (
  <dl class="figures">
    {Object.entries(of).map(([name, value]) => (
      <div>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

/** Each row maps the headings to its cells. On a phone a row becomes a block, with the headings beside it. */
export const Table = ({ rows }: { rows: Record<string, Child>[] }) => (
  <table class="rows">
    <thead>
      <tr>
        {Object.keys(rows[0] ?? {}).map((heading) => (
          <th scope="col">{heading}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row) => (
        <tr>
          {Object.entries(row).map(([heading, cell]) => (
            <td data-label={heading}>
              <div>{cell}</div>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

export const More = ({ href, children }: PropsWithChildren<{ href: string }>) => (
  <p class="more">
    <a class="button" href={href}>
      {children}
    </a>
  </p>
);

export const Choice = (props: {
  name: string;
  label: string;
  options: Record<string, string>;
  value?: string;
}) => (
  <label>
    {props.label}
    <select name={props.name}>
      {Object.entries(props.options).map(([value, text]) => (
        <option value={value} selected={value === props.value}>
          {text}
        </option>
      ))}
    </select>
  </label>
);
