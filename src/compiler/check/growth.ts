import type { Span } from "../../../grammar/syntax/span.js";
import type { Reporter } from "../reporter.js";

const MOST = 2_000_000;

const CAUSES = {
  "left out": ["fields and arguments that are left out", "build the record once, in a function"],
  "in sight": [
    "results that branches and timers can see, counted for each",
    "split the `parallel`, or the workflow",
  ],
  copied: [
    "parts of constants, counted for each use",
    "use it once, in a function, or load it as a table",
  ],
} as const;

/** Bounds the things whose cost can grow as the square of the source. */
export class Growth {
  private total = 0;

  constructor(private readonly report: Reporter) {}

  get isExhausted(): boolean {
    return this.total > MOST;
  }

  /** Reports the first time that the answer is no. */
  allows(cause: keyof typeof CAUSES, count: number, span: Span): boolean {
    if (this.isExhausted) return false;
    this.total += count;
    if (this.total <= MOST) return true;
    const [what, hint] = CAUSES[cause];
    const message = `this folder passes the compiler's limit of ${MOST} ${what}`;
    this.report.error("program-too-large", span, message, hint);
    return false;
  }
}
