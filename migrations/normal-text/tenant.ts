import type { QueryRunner } from "typeorm";

export interface CaseRow {
  readonly case_id: number;
  readonly id: number;
}

/** SQL: whether any of these columns holds a character that could be spelt in another way. */
export function beyondAscii(...columns: string[]): string {
  return `(${columns.map((column) => `${column}::text ~ '[^[:ascii:]]'`).join(" or ")})`;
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

  /** The rows as they were at the start, a few at a time. */
  async *scan<Row>(sql: string, ...values: unknown[]): AsyncGenerator<Row> {
    await this.query(`declare scan no scroll cursor for ${sql}`, ...values);
    for (;;) {
      const rows: Row[] = await this.runner.query("fetch 20 from scan");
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
