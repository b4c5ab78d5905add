import type { Statement } from "../database.js";
import { EVENTS, JOBS, NEW_CASES, OLD_CASES, type Part } from "./commit-parts.js";

const statements = new Map<number, Statement>();

/**
 * A part costs time even when it has no records, so there is a statement for each set of parts.
 * Its parameters are the number of cases, and then the records of each part.
 */
export function commitStatement(parts: readonly Part[]): Statement {
  const shape = parts.reduce((bits, { index }) => bits | (1 << index), 0);
  let statement = statements.get(shape);
  if (!statement) {
    statement = { name: `waybill_commit_${shape}`, text: commitText(parts) };
    statements.set(shape, statement);
  }
  return statement;
}

function commitText(parts: readonly Part[]): string {
  const clauses = parts.map(({ recordType, columns, sql }, place) => {
    const names = Object.keys(columns).join(", ");
    return sql(`unnest($${place + 2}::waybill.${recordType}[]) r (${names})`, parts);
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
  return `
    with ${clauses.toSpliced(afterCases, 0, won).join(",")}
    select stamps, ${parts.includes(EVENTS) ? "(select id from batch)" : "null"} as id
    from won ${parts.includes(JOBS) ? ", jobs" : ""}`;
}
