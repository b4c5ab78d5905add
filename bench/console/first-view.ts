import { median } from "../report.mjs";

const ROUNDS = 5;

/** On the page's own clock, which starts with the request for it. */
const WATCH = `new MutationObserver(() => {
  const isWhole = document.querySelector(".chart") && !document.querySelector(".loading")
    && !document.querySelector(".tiles").textContent.includes("…");
  if (isWhole) requestAnimationFrame(() => (window.shownAt ??= performance.now()));
}).observe(document, { childList: true, subtree: true, characterData: true })`;

/** Each round has a new profile, so nothing is cached, and ends when every panel has its data. */
export async function timeFirstView(open, caller: string, key: string) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await open({ key, script: WATCH });
    times.push(await (await page.waitForFunction(() => window.shownAt)).jsonValue());
    await page.close();
  }
  return { caller, "median, ms": median(times), "slowest, ms": Math.max(...times) };
}
