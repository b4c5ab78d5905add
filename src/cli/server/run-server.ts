import { Console } from "node:console";
import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import type { Platform } from "../../app/platform.js";
import { Teardown } from "../../app/teardown.js";
import { failureOf } from "../../executors/failure.js";

/**
 * Runs what `start` starts until a signal comes, then drains it and exits. A second signal exits
 * at once, which loses nothing: other workers take over the attempts that were running.
 */
export async function runServer(start: (teardown: Teardown) => Promise<Platform>): Promise<void> {
  // Left to itself, V8 lets garbage grow to three times what is live, and keeps it while idle.
  setFlagsFromString("--heap-growing-percent=50");
  // Standard output is for the line that says that it is ready, whatever a handler prints.
  globalThis.console = new Console(process.stderr);
  const signalled = untilSignal();
  await Teardown.around(async (teardown) => {
    const { log } = await start(teardown);
    outliveStrayErrors(log);
    log.info({ signal: await signalled }, "Draining");
    await teardown.run();
  });
  // A handler may have left a connection or a timer open.
  process.exit();
}

/** A handler's stray promise or timer belongs to no attempt, and must not stop the other cases. */
function outliveStrayErrors(log: Logger): void {
  const message = "Nothing caught this error, which may be a handler's";
  function note(thrown: unknown): void {
    try {
      log.error({ err: thrown }, message);
    } catch {
      // Reading it ran a getter or a proxy that threw in its turn.
      log.error({ err: failureOf(thrown).error }, message);
    }
  }
  process.on("uncaughtException", note).on("unhandledRejection", note);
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
