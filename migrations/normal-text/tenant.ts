import type { QueryRunner } from "typeorm";

export interface CaseRow {
  readonly case_id: number;
  readonly id: number;
}

/** Unicode's default ignorable code points. */
const INVISIBLE =
  String.raw`\u00AD\u034F\u061C\u115F\u1160\u17B4\u17B5\u180B-\u180F\u200B-\u200F\u202A-\u202E` +
  String.raw`\u2060-\u206F\u3164\uFE00-\uFE0F\uFEFF\uFFA0\uFFF0-\uFFF8` +
  String.raw`\U0001BCA0-\U0001BCA3\U0001D173-\U0001D17A\U000E0000-\U000E0FFF`;

/** SQL: whether any of these columns holds a text that may have to change. Few do. */
export function mayChange(...columns: string[]): string {
  const tests = columns.map(
    (column) => `${column}::text ~ '[^[:ascii:]]'
      and (${column}::text is not nfkc normalized or ${column}::text ~ '[${INVISIBLE}]')`,
  );
  return `(${tests.join(" or ")})`;
}

/** One tenant's rows. In each statement, `$1` is its name. */
export class Tenant {
  readonly changedCases = new Set<number>();

  constructor(
    private readonly runner: QueryRunner,
    private readonly name: string,
  ) {}

  query<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.runner.query(sql, [this.name, ...values]);
  }

  /** The rows as they were at the start, one at a time, since one may hold a case's every value. */
  async *scan<Row>(sql: string, ...values: unknown[]): AsyncGenerator<Row> {
    await this.query(`declare scan no scroll cursor for ${sql}`, ...values);
    for (;;) {
      const rows: Row[] = await this.runner.query("fetch 1 from scan");
      if (rows.length === 0) break;
      yield* rows;
    }
    await this.runner.query("close scan");
  }

  /** Writes, as JSON, those columns that differ from the row's. Undefined is SQL's null. */
  async update<Row extends CaseRow>(table: string, row: Row, columns: Partial<Row>): Promise<void> {
    const changed = Object.entries(columns).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(row[name as keyof Row]),
    );
    if (changed.length === 0) return;
    await this.query(
      `update waybill.${table} set ${changed.map(([name], at) => `${name} = $${at + 4}`).join()}
       where tenant = $1 and ${table === "cases" ? "id" : "case_id"} = $2 and id = $3`,
      row.case_id,
      row.id,
      ...changed.map(([, value]) => (value === undefined ? null : JSON.stringify(value))),
    );
    this.changedCases.add(row.case_id);
  }
}
