import { chromium } from "playwright-core";
import { findChromium } from "../../../scripts/chromium.mjs";

/** A browser with a new profile, which calls nowhere by itself. */
export function launchChromium(flags: string[] = []) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", ...quiet, ...flags];
  return chromium.launch({ executablePath, args });
}
