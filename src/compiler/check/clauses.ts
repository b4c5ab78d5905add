import type * as syntax from "../../../grammar/syntax/expression.js";
import type { Span } from "../../../grammar/syntax/span.js";
import type { Clause, ClauseOf } from "../../../grammar/syntax/statement.js";
import type { Ensure, Retry } from "../../ir/node.js";
import { isStorable } from "../../values/text.js";
import { writtenOut } from "./definitions/named-constant.js";
import { checkCondition, checkExpression, expectType } from "./expressions/check-expression.js";
import { plainText } from "./expressions/literals.js";
import type { Checker, CheckScope } from "./scope.js";
import { TEXT } from "./types.js";

type Kind = Clause["kind"];
type ValueKind = Extract<Clause, { value: unknown }>["kind"];

const REPEATABLE = new Set<Kind>([
  "ensure",
  "attach",
  "after",
  "remind",
  "remind every",
  "by other than",
  "reads",
  "writes",
  "tools",
  "channels",
  "publishes",
  "begins",
  "tables",
  "evaluates",
  "supervises",
  "alerts to",
  "scope",
  "budget",
]);

export const DEFAULT_RETRY: Retry = { attempts: 3, backoffMs: 5000, maxBackoffMs: 3_600_000 };

/** The clauses of a step or a definition, of which most may be given only once. */
export class Clauses {
  constructor(
    private readonly clauses: readonly Clause[],
    private readonly checker: Checker,
  ) {
    const seen = new Set<Kind>();
    for (const clause of clauses) {
      if (seen.has(clause.kind) && !REPEATABLE.has(clause.kind)) {
        const hint = clause.kind === "where" ? "join the conditions with `and`" : undefined;
        checker.report.error(
          "duplicate-clause",
          headOf(clause),
          `\`${clause.kind}\` is given twice`,
          hint,
        );
      }
      seen.add(clause.kind);
    }
  }

  all<Of extends Kind>(...kinds: Of[]): ClauseOf<Of>[] {
    return this.clauses.filter((clause): clause is ClauseOf<Of> =>
      kinds.includes(clause.kind as Of),
    );
  }

  one<Of extends Kind>(kind: Of): ClauseOf<Of> | undefined {
    return this.all(kind)[0];
  }

  has(kind: Kind): boolean {
    return this.one(kind) !== undefined;
  }

  value(kind: ValueKind): syntax.Expression | undefined {
    return this.one(kind)?.value;
  }

  count(kind: ValueKind, least = 1): number | undefined {
    return writtenCount(this.value(kind), kind, least, this.checker);
  }

  milliseconds(kind: ValueKind, least = 1): number | undefined {
    return writtenDuration(this.value(kind), kind, least, this.checker);
  }

  text(kind: ValueKind): string | undefined {
    const node = this.value(kind);
    const text = node && plainText(writtenOut(node, this.checker));
    if (!node || (text?.trim() && isStorable(text))) return text;
    const message = `\`${kind}\` takes plain text in quotes, which is not empty`;
    this.checker.report.error("invalid-clause", node.span, message);
    return "";
  }

  /** Only the parts that are written. */
  retry(): Partial<Retry> {
    const backoffMs = this.milliseconds("backoff", 0);
    // A first delay above the usual cap would otherwise be cut short without a word.
    const needed = (backoffMs ?? 0) > DEFAULT_RETRY.maxBackoffMs ? backoffMs : undefined;
    const maxBackoffMs = this.milliseconds("max", 0) ?? needed;
    return defined({ attempts: this.count("attempts"), backoffMs, maxBackoffMs });
  }

  /** `subject` names the value that is checked, unless its fields are names themselves. */
  ensure(scope: CheckScope, subject?: string): Ensure[] {
    return this.all("ensure").map((clause) => {
      const condition = checkCondition(clause.condition, scope);
      const [message] = scope.known.explore(condition.whenFalse, () =>
        expectType(clause.message, TEXT, scope),
      );
      const about = clause.about && checkAbout(clause.about, scope, subject);
      return defined({ condition: condition.ir, message, about });
    });
  }
}

/** The first word of a clause or a statement. */
export function headOf({ kind, span }: { readonly kind: string; readonly span: Span }): Span {
  return { ...span, end: span.start + (kind.split(" ")[0] ?? "").length };
}

export function writtenCount(
  node: syntax.Expression | undefined,
  word: string,
  least: number,
  checker: Checker,
): number | undefined {
  if (!node) return undefined;
  const written = writtenOut(node, checker);
  const count = written.kind === "integer" ? Number(written.digits) : NaN;
  if (Number.isSafeInteger(count) && count >= least) return count;
  checker.report.error(
    "invalid-clause",
    node.span,
    `\`${word}\` takes a whole number, ${least} or more`,
    adviceOn(node),
  );
  return undefined;
}

export function writtenDuration(
  node: syntax.Expression | undefined,
  word: string,
  least: number,
  checker: Checker,
): number | undefined {
  if (!node) return undefined;
  const written = writtenOut(node, checker);
  const milliseconds = written.kind === "duration" ? written.milliseconds : NaN;
  if (Number.isSafeInteger(milliseconds) && milliseconds >= least) return milliseconds;
  const message = `\`${word}\` takes a duration${least > 0 ? " above zero" : ""}`;
  checker.report.error(
    "invalid-clause",
    node.span,
    message,
    adviceOn(node) ?? "write it out, as in `90s`, `15m`, `2h` or `7d`",
  );
  return undefined;
}

function adviceOn(node: syntax.Expression): string | undefined {
  return node.kind === "name" ? "write it out, or name a `const` that is one literal" : undefined;
}

/** Leaves out the keys that are undefined, so that the IR is the same after a trip through JSON. */
export function defined<const Node extends object>(node: Node): Node {
  return Object.fromEntries(
    Object.entries(node).filter(([, value]) => value !== undefined),
  ) as Node;
}

/** The field after the `for` of an `ensure`. */
function checkAbout(node: syntax.Expression, scope: CheckScope, subject: string | undefined) {
  const refuse = (): undefined => {
    const hint = `write \`for ${subject ? `${subject}.` : ""}FIELD\``;
    scope.report.error(
      "unknown-field",
      node.span,
      "`for` must name one field of the value that is checked",
      hint,
    );
  };
  if (subject && node.kind === "name") return refuse();
  const errors = scope.report.errorCount;
  const { ir } = checkExpression(node, scope);
  const isField = subject
    ? ir.op === "field" && ir.of.op === "name" && ir.of.name === subject
    : ir.op === "name";
  if (!isField && scope.report.errorCount === errors) refuse();
  return ir;
}
