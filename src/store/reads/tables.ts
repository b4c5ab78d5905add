import type { Tables } from "../../kernel/outcome.js";
import type { CaseAddress, Id, Ledger } from "../../kernel/rows.js";
import { ROW_TABLES_BY_NAME } from "../cases/row-tables.js";
import { selectList } from "../entities/columns.js";
import { jsonColumns, type MaybeCut, WHOLE_ROWS } from "./large-values.js";
import type { Bind } from "./select.js";
import * as tenures from "./tenures.js";
import { rolesHeld, seesHistory, seesWork, type Viewer } from "./viewer.js";

export type Table = Exclude<keyof Tables, "frames">;

/** Where a row was found, and what the viewer is there. */
export interface RowContext extends MaybeCut {
  readonly caseId: Id;
  readonly address: CaseAddress;
  /** The viewer's roles on the case. */
  readonly roles: readonly string[];
  /** Of a task or a workflow: it is their role's, and holds nothing from another party's time. */
  readonly isWhole: boolean;
}

/** A row as a viewer reads it. */
export type Seen<Name extends Table> = Omit<Stored<Name>, "progress"> & RowContext;

/** The database notes the binding in force as it writes a delivery. */
type Stored<Name extends Table> = Tables[Name] &
  (Name extends "deliveries" ? { readonly bindingVersion: number | null } : unknown) &
  (Name extends "tasks" ? { readonly revised: Ledger["revised"] | null } : unknown);

/** What the version of an open review depends on. */
const REVISED = "case when r.kind = 'REVIEW' and r.live then c.ledger -> 'revised' end";

type Layout = Audience & {
  /** The columns of its index on (tenant, …facets, id, case_id). Each has few distinct values. */
  readonly facets: readonly string[];
};

/** Who sees a row, beside those who read everything. */
type Audience =
  | { readonly seenBy: "nobody" }
  | {
      readonly seenBy: "members of the case" | "members of its role";
      /** Where their role has a scope. */
      readonly during: tenures.TenureTest;
      readonly wholeDuring?: tenures.TenureTest;
    };

export const LAYOUTS: Readonly<Record<Table, Layout>> = {
  processes: {
    seenBy: "members of the case",
    during: tenures.INSTANCE,
    facets: ["state", "process"],
  },
  workflows: {
    seenBy: "members of the case",
    during: tenures.INSTANCE,
    wholeDuring: tenures.WHOLE_WORKFLOW,
    facets: [],
  },
  tasks: {
    seenBy: "members of its role",
    during: tenures.TASK,
    wholeDuring: tenures.WHOLE_TASK,
    facets: ["state", "role", "step", "kind", "case_type"],
  },
  dispatches: { seenBy: "nobody", facets: ["kind"] },
  deliveries: {
    seenBy: "members of its role",
    during: tenures.DELIVERY,
    facets: ["state", "channel", "role"],
  },
  alerts: { seenBy: "members of its role", during: tenures.ALERT, facets: [] },
};

/** A live process instance's version is kept with its case. */
const INSTANCE_VERSION = "coalesce((c.ledger -> 'instances' ->> r.id::text)::integer, r.version)";

/** Joins a row `r` to its case `c`. Being a left join, it costs nothing where `c` is not used. */
export const WITH_CASE = "left join waybill.cases c on c.tenant = r.tenant and c.id = r.case_id";

/** The select list of a `Seen` row, from `r` and `c`. */
export function seenColumns(
  table: Table,
  viewer: Viewer,
  bind: Bind,
  reading = WHOLE_ROWS,
): string {
  const layout = LAYOUTS[table];
  const wholeDuring = layout.seenBy !== "nobody" && layout.wholeDuring;
  const columns = ROW_TABLES_BY_NAME[table].selected.filter(
    ({ name }) => name !== "progress" && name !== "assignee",
  );
  const plain = columns.filter(({ type }) => type !== "json");
  const json = columns.filter(({ type }) => type === "json").map(({ name }) => name);
  const all = [selectList(plain, "r"), ...jsonColumns("r", json, reading)];
  return `r.id, r.case_id as "caseId", r.live, ${all.join(", ")},
    ${table === "processes" ? INSTANCE_VERSION : "r.version"} as version,
    ${table === "tasks" ? `${seenAssignee(viewer, bind)} as assignee, ${REVISED} as revised,` : ""}
    ${wholeDuring ? seesWork(viewer, bind, wholeDuring) : "true"} as "isWhole",
    json_build_object('type', c.type, 'key', c.key::json) as address,
    ${rolesHeld(viewer, bind)} as roles`;
}

/** Of the task `r`. Null if it was assigned in another party's time. */
export function seenAssignee(viewer: Viewer, bind: Bind): string {
  return `case when r.assignee notnull and ${seesWork(viewer, bind, tenures.ASSIGNMENT)} then r.assignee end`;
}

/** Whether the viewer sees the row `r` of the case `c`. */
export function seesRow(table: Table, viewer: Viewer, bind: Bind): string {
  const layout = LAYOUTS[table];
  switch (layout.seenBy) {
    case "members of the case":
      return seesHistory(viewer, bind, layout.during);
    case "members of its role":
      return seesWork(viewer, bind, layout.during);
    case "nobody":
      return String(viewer.readsAll);
  }
}
