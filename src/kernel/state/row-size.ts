import type { Limits } from "../../values/limits.js";
import { sizeOf } from "../../values/size-of.js";
import type { Fields, Value } from "../../values/value.js";
import type { Frame, Path } from "../frames.js";
import type { TableName, Tables } from "../outcome.js";
import type { TaskRow } from "../rows.js";

/** What any row or event counts for, apart from the values in it. */
export const ROW_BYTES = 128;

/** A process's workflows all end in one transition, so each counts for what that takes. */
const WORKFLOW_BYTES = 1024;

/**
 * The least that a case's tasks and frames count for, on average. With it the default limit has room
 * for an `each` of `eachItems` open steps, and for no more rows than a small heap can load.
 */
export const LEAST_ROW_BYTES = 224;

const NO_VALUES: Fields = {};

/**
 * At `caseBytes` a case's workflows stop. What was under way can still add to it, and at this size
 * it starts no attempt and takes no message that would add more.
 */
export function mostCaseBytes({ caseBytes }: Limits): number {
  return Math.floor(1.25 * caseBytes);
}

/** By how much a case grows when one live row replaces another. Either may be absent. */
export function growthOf<Name extends TableName>(
  table: Name,
  before: Tables[Name] | undefined,
  after: Tables[Name] | undefined,
): number {
  if (before && after) {
    if (table === "frames" && (before as Frame).kind === "path") {
      return pathGrowth(before as Path, after as Path);
    }
    if (table === "tasks" && (before as TaskRow).input === (after as TaskRow).input) {
      return taskBytes(after as TaskRow) - taskBytes(before as TaskRow);
    }
  }
  const measure = ROW_SIZES[table];
  return (after ? measure(after) : 0) - (before ? measure(before) : 0);
}

/** A value counts each time that a row holds it, since it is stored and loaded each time. */
const ROW_SIZES: { readonly [Name in TableName]: (row: Tables[Name]) => number } = {
  processes: () => ROW_BYTES,
  workflows: ({ output, progress }) =>
    WORKFLOW_BYTES + bytesOf(output) + fieldsBytes(progress.input),
  tasks: (task) => ROW_BYTES + bytesOf(task.input) + taskBytes(task),
  // Kept messages have a limit of their own.
  dispatches: ({ message, payload }) => (message === null ? ROW_BYTES + sizeOf(payload) : 0),
  deliveries: ({ payload }) => ROW_BYTES + sizeOf(payload),
  alerts: ({ text }) => ROW_BYTES + text.length,
  frames: (frame) => ROW_BYTES + frameBytes(frame),
};

function frameBytes(frame: Frame): number {
  switch (frame.kind) {
    case "path":
      return keysBytes(frame.keys) + fieldsBytes(frame.values) + endBytes(frame);
    case "fan": {
      const { items, kept } = frame;
      const keys = bytesOf(items?.keys) + bytesOf(items?.listed) + bytesOf(items?.left);
      return (
        bytesOf(items?.values) + keys + fieldsBytes(kept?.values) + fieldsBytes(frame.arguments)
      );
    }
    case "undo":
      return keysBytes(frame.keys) + fieldsBytes(frame.values);
    case "hold": {
      const { cause } = frame;
      if (cause.on === "rule") return bytesOf(cause.value);
      return cause.on === "workflow" ? fieldsBytes(cause.input) : 0;
    }
    case "relay":
      return sizeOf(frame.payload);
    case "forward":
      return (
        ("payload" in frame ? sizeOf(frame.payload) : 0) +
        ("caseKeys" in frame ? sizeOf(frame.caseKeys) : 0)
      );
    case "attachments":
      return sizeOf(frame.attached);
    case "ticker":
      return 0;
    case "album":
    case "submission":
      return sizeOf(frame.posts);
  }
}

/** A path is written several times a step, and only its new values are measured. */
function pathGrowth(before: Path, after: Path): number {
  let growth = before.ended === after.ended ? 0 : endBytes(after) - endBytes(before);
  if (before.keys !== after.keys) growth += keysBytes(after.keys) - keysBytes(before.keys);
  const [old, values] = [before.values, after.values];
  if (old === values) return growth;
  for (const name in values) if (values[name] !== old[name]) growth += bytesOf(values[name]);
  for (const name in old) if (values[name] !== old[name]) growth -= bytesOf(old[name]);
  return growth;
}

function endBytes({ ended }: Path): number {
  return ended ? bytesOf(ended.yielded) + (ended.error?.text.length ?? 0) : 0;
}

/** All but its input. A task's first attempt is part of `ROW_BYTES`. */
function taskBytes({ result, detail }: TaskRow): number {
  const { attached, skillInput, evidence, listens, executions, error } = detail;
  let bytes = bytesOf(result) + bytesOf(attached) + bytesOf(skillInput) + bytesOf(evidence);
  if (listens) for (const { key } of listens) bytes += key.length;
  if (executions && executions.length > 1) {
    for (const it of executions) bytes += ROW_BYTES + (it.error?.length ?? 0);
  }
  return bytes + (error?.length ?? 0);
}

function fieldsBytes(values = NO_VALUES): number {
  let bytes = 0;
  for (const name in values) bytes += bytesOf(values[name]);
  return bytes;
}

function keysBytes(keys: readonly string[]): number {
  let bytes = 0;
  for (const key of keys) bytes += key.length;
  return bytes;
}

function bytesOf(value: Value | undefined): number {
  return value === undefined || value === null ? 0 : sizeOf(value);
}
