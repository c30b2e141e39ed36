/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import assets from "virtual:browser-assets";
import { raw } from "hono/html";
import type { PropsWithChildren } from "hono/jsx";
import { VERSION } from "../protocol/version.ts";

/** A small door in a wall. */
const DOOR = "M7 0h10a7 7 0 0 1 7 7v10a7 7 0 0 1-7 7h-1V12a4 4 0 0 0-8 0v12H7a7 7 0 0 1-7-7V7a7 7 0 0 1 7-7z";
const ICON = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#0f766e" d="${DOOR}"/></svg>`,
)}`;

const urlOf = (name: keyof typeof assets): string =>
  `/assets/${name}?v=${encodeURIComponent(assets[name].integrity)}`;

export const Script = ({ name }: { name: "page.js" | "verifier.js" }) => (
  <script type="module" src={urlOf(name)} integrity={assets[name].integrity} />
);

export const Brand = ({ href }: { href: string }) => (
  <a class="brand" href={href}>
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={DOOR} />
    </svg>
    Postern
  </a>
);

/** Where the page's next version is, and how long its script pauses before it asks. */
export interface Live {
  next: string;
  everyMs: number;
}

export const Document = ({ title, live, children }: PropsWithChildren<{ title: string; live?: Live }>) => (
  <>
    {raw("<!doctype html>")}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Postern`}</title>
        <link rel="icon" href={ICON} />
        <link rel="stylesheet" href={urlOf("style.css")} />
        <Script name="page.js" />
      </head>
      <body data-next={live?.next} data-every-ms={live?.everyMs}>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        {children}
      </body>
    </html>
  </>
);

/** `links` maps each label to its address. */
export const Links = (props: {
  label: string;
  links: Record<string, string>;
  current?: string;
  class?: string;
}) => (
  <nav aria-label={props.label} class={props.class}>
    {Object.entries(props.links).map(([label, href]) => (
      <a href={href} aria-current={label === props.current ? "page" : undefined}>
        {label}
      </a>
    ))}
  </nav>
);

const SECTIONS = { Directory: "/", Verify: "/verify", API: "/reference", Console: "/console" };

type PublicProps = PropsWithChildren<{ title: string; section?: keyof typeof SECTIONS }>;

export const PublicPage = ({ title, section, children }: PublicProps) => (
  <Document title={title}>
    <header class="top">
      <Brand href="/" />
      <Links label="Site" links={SECTIONS} current={section} />
    </header>
    <main id="main" class="public">
      {children}
    </main>
    <footer>Postern {VERSION} · a permanent, verifiable A2A address for any agent</footer>
  </Document>
);
