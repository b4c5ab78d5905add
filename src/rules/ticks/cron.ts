import { createRequire } from "node:module";
import { lazy } from "../../values/per-type.js";

// Loaded at first use, since most programs have no schedule.
const require = createRequire(import.meta.url);
const croner = lazy(() => require("croner") as typeof import("croner"));

/** A cron text, which knows no zone. Its times are local ones, counted as if they were UTC. */
export interface Cron {
  readonly isEveryHour: boolean;
  /** The first match after this local time, if there is one. */
  next(after: number): number | null;
}

export class InvalidCron extends Error {}

/** Throws an `InvalidCron`. */
export function parseCron(text: string): Cron {
  const fields = text.split(/\s+/).filter(Boolean);
  if (fields.length !== 5 && fields.length !== 6) {
    throw new InvalidCron(`it needs five or six fields, and has ${fields.length}`);
  }
  // Croner would take the text for a date.
  if (text.includes(":")) throw new InvalidCron("the minute and the hour are separate fields");
  try {
    const cron = new (croner().Cron)(fields.join(" "), { utcOffset: 0 });
    return {
      isEveryHour: fields.at(-4) === "*",
      next: (after) => cron.nextRun(new Date(after))?.getTime() ?? null,
    };
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw new InvalidCron(reworded(error.message));
  }
}

function reworded(message: string): string {
  return message
    .replace(/^CronPattern: (Syntax error, )?/, "")
    .replace(/^configuration entry \w+ \((.+)\) contains illegal characters/, "`$1` is not valid")
    .replace(/^configuration entry (\w+) \(\) is empty.*/, "a list has an empty item")
    .replace(/^Invalid value for (\w+): (.*)/, "there is no $1 $2")
    .replace("dayOfWeek", "weekday")
    .replace(/\.$/, "");
}
