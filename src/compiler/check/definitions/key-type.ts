import { describeType } from "../../../values/describe-type.js";
import type { Reporter } from "../../reporter.js";
import type { Slot } from "../catalogue.js";

export const NOT_FOR_KEYS = new Set(["optional", "list", "record", "Evidence"]);

/** Of a field in the key of a case or of a table. */
export function checkKeyType({ node, field }: Slot, report: Reporter): void {
  if (!NOT_FOR_KEYS.has(field.type.kind)) return;
  const message = `a key field cannot be ${describeType(field.type)}`;
  const hint = "a key is made of single values that are always there, such as a Code";
  report.error("invalid-key", node.type.span, message, hint);
}
