/**
 * Ends a WHERE clause with `column = value`, said so that only one index will do. While a table is
 * small or has no statistics all of its indexes look alike to the planner, which may settle on one
 * that shares just the tenant. Asking for the column's order leaves it the one that has it next.
 */
export function exactly(column: string, value: string): string {
  return `${column} between ${value} and ${value} order by ${column}`;
}

export function caseAt(columns: string, tenant: string, type: string, key: string): string {
  return `select ${columns} from waybill.cases
    where tenant = ${tenant} and type = ${type} and ${exactly("key", key)}`;
}

export function caseWithId(columns: string, tenant: string, id: string): string {
  return `select ${columns} from waybill.cases where tenant = ${tenant} and ${exactly("id", id)}`;
}

/** The row that `source` names by its `tenant`, `case_id` and `id`. */
export function rowNamedBy(columns: string, table: string, source: string): string {
  return `select ${columns} from waybill.${table}
    where tenant = ${source}.tenant and case_id = ${source}.case_id and ${exactly("id", `${source}.id`)}`;
}
