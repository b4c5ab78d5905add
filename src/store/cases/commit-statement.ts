import type { Statement } from "../database.js";
import { EVENTS, JOBS, NEW_CASES, OLD_CASES, type Part, PARTS } from "./commit-parts.js";

/** Its parameters are the number of cases, and then the records of each of its parts. */
export interface CommitStatement extends Statement {
  readonly parts: readonly Part[];
}

/** Each takes up to 1 MB on each connection that has run it, for as long as that lasts. */
export const MOST_COMMIT_STATEMENTS = 32;
/** A set of parts gets a statement once it has been needed so often, so rare sets take none. */
const USES_BEFORE_OWN_STATEMENT = 8;
const MOST_COUNTED = 1000;

/**
 * Chooses among a bounded number of prepared statements. A part costs time even when it has no
 * records, so common sets of parts get their own. Any other set uses the smallest that covers it.
 */
export class CommitStatements {
  private readonly byName = new Map<string, CommitStatement>();
  private readonly uses = new Map<string, number>();

  constructor() {
    this.add(PARTS);
  }

  covering(parts: readonly Part[]): CommitStatement {
    const name = nameOf(parts);
    const own = this.byName.get(name);
    if (own) return own;
    const hasRoom = this.byName.size < MOST_COMMIT_STATEMENTS;
    if (hasRoom && this.countUse(name) >= USES_BEFORE_OWN_STATEMENT) return this.add(parts);
    return [...this.byName.values()]
      .filter((statement) => parts.every((part) => statement.parts.includes(part)))
      .reduce((best, next) => (next.parts.length < best.parts.length ? next : best));
  }

  private countUse(name: string): number {
    if (this.uses.size >= MOST_COUNTED) this.uses.clear();
    const uses = (this.uses.get(name) ?? 0) + 1;
    this.uses.set(name, uses);
    return uses;
  }

  private add(parts: readonly Part[]): CommitStatement {
    const statement = commitStatement(parts);
    this.byName.set(statement.name, statement);
    return statement;
  }
}

export function commitStatement(parts: readonly Part[]): CommitStatement {
  const clauses = parts.map(({ record, sql }, index) => {
    const records = `$${index + 2}::waybill.${record.name}[]`;
    return sql(records, parts);
  });
  const winners = [
    ...(parts.includes(NEW_CASES) ? ["table new_cases"] : []),
    ...(parts.includes(OLD_CASES) ? ["table old_cases"] : []),
  ];
  const afterCases = parts.filter(({ index }) => index <= OLD_CASES.index).length;
  const won = `
    won as materialized (
      select case when count(*) < $1 then coalesce(array_agg(stamp), '{}') end as stamps
      from (${winners.join(" union all ")}) winners
    )`;
  const text = `
    with ${clauses.toSpliced(afterCases, 0, won).join(",")}
    select stamps, ${parts.includes(EVENTS) ? "(select id from batch)" : "null"} as id
    from won ${parts.includes(JOBS) ? ", jobs" : ""}`;
  return { name: nameOf(parts), text, parts };
}

function nameOf(parts: readonly Part[]): string {
  const bits = parts.reduce((sum, { index }) => sum | (1n << BigInt(index)), 0n);
  return `waybill_commit_${bits.toString(36)}`;
}
