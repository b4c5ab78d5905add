import type { TableName } from "../../kernel/outcome.js";
import { type EntityColumn, columnsOf } from "../entities/columns.js";
import { FrameEntity, ProcessEntity, WorkflowEntity } from "../entities/instance.js";
import { AlertEntity, DeliveryEntity, DispatchEntity } from "../entities/message.js";
import { TaskEntity } from "../entities/task.js";

/** A table whose rows belong to a case. Its lists leave out the columns of `RowEntity`. */
export interface RowTable {
  readonly name: TableName;
  /** What a commit writes. */
  readonly written: readonly EntityColumn[];
  /** What a load gives the kernel. */
  readonly loaded: readonly EntityColumn[];
  /** What the API may read. */
  readonly selected: readonly EntityColumn[];
}

export const ROW_TABLES_BY_NAME: Readonly<Record<TableName, RowTable>> = {
  processes: rowTable("processes", ProcessEntity),
  workflows: rowTable("workflows", WorkflowEntity),
  frames: rowTable("frames", FrameEntity),
  tasks: rowTable("tasks", TaskEntity),
  dispatches: rowTable("dispatches", DispatchEntity),
  deliveries: rowTable("deliveries", DeliveryEntity),
  alerts: rowTable("alerts", AlertEntity),
};

export const ROW_TABLES = Object.values(ROW_TABLES_BY_NAME);

/** A frame's `era` is its version divided by this. */
export const FRAMES_ERA = 64;

function rowTable(name: TableName, entity: new () => object): RowTable {
  const written = columnsOf(entity).filter(({ isInserted }) => isInserted);
  const loaded = written.filter(({ isSelected }) => isSelected);
  const selected = columnsOf(entity).filter(({ isSelected }) => isSelected);
  return { name, written, loaded, selected };
}
