import { getMetadataArgsStorage } from "typeorm";
import type { TableName } from "../../kernel/outcome.js";
import { columnName } from "../data-source.js";
import { FrameEntity, ProcessEntity, WorkflowEntity } from "../entities/instance.js";
import { AlertEntity, DeliveryEntity, DispatchEntity } from "../entities/message.js";
import { TaskEntity } from "../entities/task.js";
import type { ColumnType } from "./record-array.js";

export interface RowColumn {
  readonly property: string;
  readonly name: string;
  readonly type: ColumnType;
  readonly nullable: boolean;
}

export interface RowTable {
  readonly name: TableName;
  /** Those after `RowEntity`'s, less those that the database fills in. */
  readonly columns: readonly RowColumn[];
}

const ENTITIES: Record<TableName, object> = {
  processes: ProcessEntity,
  workflows: WorkflowEntity,
  frames: FrameEntity,
  tasks: TaskEntity,
  dispatches: DispatchEntity,
  deliveries: DeliveryEntity,
  alerts: AlertEntity,
};

/** The write path's statements are made from the entities, so that a column is declared once. */
export const ROW_TABLES: readonly RowTable[] = Object.entries(ENTITIES).map(([name, entity]) => ({
  name: name as TableName,
  columns: getMetadataArgsStorage()
    .columns.filter(({ target, options }) => target === entity && options.insert !== false)
    .map(({ propertyName, options }) => ({
      property: propertyName,
      name: columnName(propertyName),
      type: options.type as ColumnType,
      nullable: options.nullable === true,
    })),
}));

export const [TASKS, DISPATCHES] = ["tasks", "dispatches"].map((wanted) =>
  ROW_TABLES.find(({ name }) => name === wanted),
) as [RowTable, RowTable];

/** A frame's `era` is its version divided by this. */
export const FRAMES_ERA = 64;

/** Columns of `tasks` that are worked out for the store's own queries, and never loaded. */
export const DERIVED_PROPERTIES: readonly string[] = ["caseType", "worker", "holdsSlot"];
