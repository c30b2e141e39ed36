/** Built from browser/ by src/local/browser-assets.ts. */
declare module "virtual:browser-assets" {
  const assets: Record<"page.js" | "verifier.js" | "style.css", { text: string; integrity: string }>;
  export default assets;
}
