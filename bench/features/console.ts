import type { Browser } from "playwright-core";
import { until } from "../../test/support/until.js";
import type { Tenant, Uses } from "./tenant.js";

const LONGEST_WAIT_MS = 40_000;

/** On the page's own clock: the first frame in which it has the text, and loads nothing more. */
const watchFor = (text: string) => `new MutationObserver(() => {
  if (document.querySelector(".loading")) window.shownAt = undefined;
  else if (!window.shownAt && document.querySelector("main")?.textContent.includes("${text}")) {
    requestAnimationFrame(() => (window.shownAt ??= performance.now()));
  }
}).observe(document, { childList: true, subtree: true, characterData: true })`;

/** Each page is opened in a new profile, so nothing is cached. */
export function consoleUses({ client, rates }: Tenant, browser: Browser): Uses {
  const { WAYBILL_URL: url, WAYBILL_KEY: key } = client.env;
  const open = (address: string, text: string) => async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-GB" });
    page.setDefaultTimeout(LONGEST_WAIT_MS);
    await page.goto(`${url}/#key=${key}`);
    await page.waitForSelector("main");
    await page.addInitScript(watchFor(text));
    await page.goto(`${url}/#/${address}`);
    await page.reload();
    const shown = "window.shownAt && performance.now() - window.shownAt > 500 && window.shownAt";
    const ms = await until(() => page.evaluate<number>(shown), LONGEST_WAIT_MS);
    await page.close();
    return ms;
  };
  return {
    "a table": open("tables/Tariff", "L1"),
    "search a table": open(`tables/Tariff/rows?search=L${rates - 1}`, `L${rates - 1}`),
    "search cases": open("cases?q=wide", "WIDE"),
    "sort cases": open("cases?type=BOOKING&sort=email", "B0"),
    "a case, with its waits and comments": open("cases/BOOKING/WIDE", "Linh Tran"),
    "its timeline": open("cases/BOOKING/WIDE?tab=timeline", "Requested"),
    inbox: open("inbox", "R0"),
    schedules: open("operations/schedules", "0 2 * * *"),
    reports: open("reports", "Papers"),
  };
}
