import type { Id } from "../kernel/rows.js";

const NODE_TYPES = [
  "Case",
  "ProcessInstance",
  "WorkflowInstance",
  "Task",
  "Review",
  "Dispatch",
  "Delivery",
  "Alert",
] as const;

export type NodeType = (typeof NODE_TYPES)[number];

/** A row within a tenant. A case's own key has its id twice. */
export interface RowKey {
  readonly caseId: Id;
  readonly id: Id;
}

/** The id by which the world outside knows a row. */
export function globalId(type: NodeType, caseId: Id, id: Id): string {
  return Buffer.from(`${type}:${caseId.toString(36)}:${id.toString(36)}`).toString("base64url");
}

/** Undefined for any text that `globalId` would not have made. */
export function parseGlobalId(text: string): (RowKey & { type: NodeType }) | undefined {
  const [name, ...numbers] = Buffer.from(text, "base64url").toString().split(":", 3);
  const [caseId = NaN, id = NaN] = numbers.map((number) => parseInt(number, 36));
  const type = NODE_TYPES.find((each) => each === name);
  if (!type || !Number.isSafeInteger(caseId) || !Number.isSafeInteger(id)) return undefined;
  return globalId(type, caseId, id) === text ? { type, caseId, id } : undefined;
}
