import { isDataObject } from "../../values/check-size.js";
import type { Outgoing } from "../connector.js";
import { numberIfExact } from "../payload.js";

/** In a template, text names a parameter. `{ $text }`, a number and a boolean are constants. */
type Template = unknown;

const INSTANT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(?:\.\d+)?Z$/;
/** How Odoo names the fields that hold other records. */
const RELATION = /_(ids|line|lines)$/;

export function parametersIn(template: Template): string[] {
  if (typeof template === "string") return [template];
  if (typeof template !== "object" || template === null || "$text" in template) return [];
  return Object.values(template).flatMap(parametersIn);
}

/** With no `fields`, each parameter goes under its own name. */
export function recordOf(command: Outgoing, fields?: Record<string, Template>): object {
  const fill = (template: Template): unknown => {
    if (typeof template === "string") return inOdooForm(numberIfExact(command, template));
    if (Array.isArray(template)) return template.map(fill);
    if (!isDataObject(template)) return template;
    return "$text" in template ? template.$text : eachField(template, fill);
  };
  const ownNames = Object.keys(command.payload).map((name) => [name, name] as const);
  return eachField(fields ?? Object.fromEntries(ownNames), fill);
}

/** Odoo reads a time only as `2030-01-31 08:00:00`, in UTC. */
function inOdooForm(value: unknown): unknown {
  if (typeof value === "string") return value.replace(INSTANT, "$1 $2");
  if (Array.isArray(value)) return value.map(inOdooForm);
  return isDataObject(value) ? eachField(value, inOdooForm) : value;
}

/** Leaves out what has no value. In a relation, `[0, 0, values]` creates a record. */
function eachField(fields: object, convert: (value: unknown) => unknown): object {
  const entries = Object.entries(fields).flatMap(([name, given]) => {
    const value = convert(given);
    if (value === null) return [];
    if (!RELATION.test(name) || !Array.isArray(value)) return [[name, value] as const];
    const commands = value.map((item: unknown) => (isDataObject(item) ? [0, 0, item] : item));
    return [[name, commands] as const];
  });
  return Object.fromEntries(entries);
}
