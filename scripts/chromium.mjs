import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const ON_A_MAC = ["Chromium", "Google Chrome"].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);

/** The browser for the console's tests and benchmark. CHROMIUM names one that is elsewhere. */
export function findChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || [...onPath, ...ON_A_MAC].find((path) => existsSync(path));
}
