import type { Tables } from "../../kernel/outcome.js";
import type { CaseAddress, Id } from "../../kernel/rows.js";
import { columnName } from "../data-source.js";
import type { Queryable } from "../database.js";
import { withWholeDetail } from "../task-detail.js";
import { type Bind, select, type Sql } from "./select.js";
import { rolesHeld, seesCase, seesWork, type Viewer } from "./viewer.js";

export type Table = Exclude<keyof Tables, "frames">;

/** Where a row was found, and what the viewer is there. */
export interface Setting {
  readonly caseId: Id;
  readonly address: CaseAddress;
  /** The viewer's roles on the case. */
  readonly roles: readonly string[];
}

/** A row as a viewer reads it. */
export type Seen<Name extends Table> = Omit<Stored<Name>, "progress"> & Setting;

/** The database notes the binding in force as it writes a delivery. */
type Stored<Name extends Table> = Tables[Name] &
  (Name extends "deliveries" ? { readonly bindingVersion: number | null } : unknown);

interface Layout<Name extends Table> {
  /** Beside `id`, `version` and `live`. */
  readonly fields: readonly (keyof Stored<Name> & string)[];
  /** Who sees a row, beside those who read everything. */
  readonly seenBy: "members of the case" | "members of its role" | "nobody";
  /** The columns of its index on (tenant, …facets, id, case_id). Each has few distinct values. */
  readonly facets: readonly string[];
}

export const LAYOUTS: { readonly [Name in Table]: Layout<Name> } = {
  processes: {
    fields: ["process", "processVersion", "release", "state", "reason", "startedAt", "endedAt"],
    seenBy: "members of the case",
    facets: ["state", "process"],
  },
  workflows: {
    fields: [
      ...(["processId", "workflow", "workflowVersion", "release", "role", "roleVersion"] as const),
      ...(["state", "outcome", "output", "reason", "startedAt", "endedAt"] as const),
    ],
    seenBy: "members of the case",
    facets: [],
  },
  tasks: {
    fields: [
      ...(["processId", "workflowId", "release", "role", "step", "kind", "skill"] as const),
      ...(["state", "held", "assignee", "input", "result", "endedAt", "detail"] as const),
    ],
    seenBy: "members of its role",
    facets: ["state", "role", "step", "kind", "case_type"],
  },
  dispatches: {
    fields: ["messageId", "message", "payload", "kind", "detail"],
    seenBy: "nobody",
    facets: ["kind"],
  },
  deliveries: {
    fields: ["taskId", "role", "channel", "state", "payload", "detail", "bindingVersion"],
    seenBy: "members of its role",
    facets: ["state", "channel", "role"],
  },
  alerts: {
    fields: ["text", "role", "owner", "taskId", "resolvedAt"],
    seenBy: "members of its role",
    facets: [],
  },
};

/** A live process instance's version is kept with its case. */
const INSTANCE_VERSION = "coalesce((c.ledger -> 'instances' ->> r.id::text)::integer, r.version)";

/** Joins a row `r` to its case `c`. Being a left join, it costs nothing where `c` is not used. */
export const WITH_CASE = "left join waybill.cases c on c.tenant = r.tenant and c.id = r.case_id";

/** The select list of a `Seen` row, from `r` and `c`. */
export function seenColumns(table: Table, viewer: Viewer, bind: Bind): string {
  const fields = LAYOUTS[table].fields.map((field) => `r.${columnName(field)} as "${field}"`);
  return `r.id, r.case_id as "caseId", r.live, ${fields.join(", ")},
    ${table === "processes" ? INSTANCE_VERSION : "r.version"} as version,
    json_build_object('type', c.type, 'key', c.key::json) as address,
    ${rolesHeld(viewer, bind)} as roles`;
}

/** Runs a statement that selects `seenColumns`. */
export async function selectSeen<Name extends Table, More = unknown>(
  client: Queryable,
  table: Name,
  statement: Sql,
): Promise<(Seen<Name> & More)[]> {
  const rows = await select<Seen<Name> & More>(client, statement);
  if (table === "tasks") for (const row of rows) withWholeDetail(row as unknown as Seen<"tasks">);
  return rows;
}

/** Whether the viewer sees the row `r` of the case `c`. */
export function seesRow(table: Table, viewer: Viewer, bind: Bind): string {
  switch (LAYOUTS[table].seenBy) {
    case "members of the case":
      return seesCase(viewer, bind);
    case "members of its role":
      return seesWork(viewer, bind, "r.role");
    case "nobody":
      return String(viewer.readsAll);
  }
}
