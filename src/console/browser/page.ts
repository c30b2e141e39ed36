// All that the pages need a script for: copying, entering the console, and staying current.

const COPIED_MS = 1500;
const RETRY_MS = 5000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function copy(button: HTMLElement): Promise<void> {
  await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
  button.textContent = "Copied";
  await pause(COPIED_MS);
  button.textContent = "Copy";
}

function enter(): void {
  const link = document.querySelector<HTMLInputElement>("input[name=link]");
  if (!link || !location.hash) return;
  link.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  link.form?.submit();
}

/** Swaps what has changed, but not from under a keyboard or a selection. Returns whether all is current. */
function swapRegions(fresh: Document): boolean {
  let current = true;
  for (const region of document.querySelectorAll("[data-region]")) {
    const next = fresh.getElementById(region.id);
    if (!next || next.isEqualNode(region)) continue;
    const selection = getSelection();
    const isSelected = selection?.type === "Range" && selection.containsNode(region, true);
    if (isSelected || region.querySelector(":focus-visible")) current = false;
    else region.replaceChildren(...next.childNodes);
  }
  return current;
}

/** A live page names where its next version is. The node may hold that answer until there is news. */
async function stayCurrent(): Promise<void> {
  for (let live = document.body.dataset; live.next; ) {
    await pause(Number(live.everyMs));
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    try {
      const response = await fetch(live.next);
      if (response.status === 401) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      document.body.classList.remove("offline");
      if (swapRegions(fresh)) live = fresh.body.dataset;
      else await pause(COPIED_MS);
    } catch {
      document.body.classList.add("offline");
      await pause(RETRY_MS);
    }
  }
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(".copy")) void copy(target);
});
addEventListener("hashchange", enter);
enter();
void stayCurrent();
