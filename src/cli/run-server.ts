import { Console } from "node:console";
import type { Platform } from "../app/platform.js";
import { Teardown } from "../app/teardown.js";

/**
 * Runs what `start` starts until a signal comes, then drains it and exits. A second signal exits
 * at once, which loses nothing: other workers take over the attempts that were running.
 */
export async function runServer(start: (teardown: Teardown) => Promise<Platform>): Promise<void> {
  // Standard output is for the line that says that it is ready, whatever a handler prints.
  globalThis.console = new Console(process.stderr);
  const signalled = untilSignal();
  await Teardown.around(async (teardown) => {
    const { log } = await start(teardown);
    // A handler's stray promise or timer belongs to no attempt, and must not stop the other cases.
    process.on("uncaughtException", (error, origin) => {
      log.error({ err: error, origin }, "Nothing caught this error, which may be a handler's");
    });
    log.info({ signal: await signalled }, "Draining");
    await teardown.run();
  });
  // A handler may have left a connection or a timer open.
  process.exit();
}

function untilSignal(): Promise<NodeJS.Signals> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(name, () => {
        firstAt ??= Date.now();
        // Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on.
        if (Date.now() - firstAt > 500) process.exit(1);
        resolve(name);
      });
    }
  });
}
