import { format } from "prettier";
import type { DefinitionSource } from "../compiler/compilation.js";
import type { Skill, Tool } from "../ir/definition.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import { containsType, isRequired } from "../values/declarations.js";
import { describeType } from "../values/describe-type.js";
import type { Field, Type } from "../values/type.js";

/**
 * What a handler is given has every field, and is its own to change. In what it returns, a field
 * that is optional or has a default may be left out.
 */
type Side = "Given" | "Returned";

/** An interface with no members would take anything. */
const NONE = "[name: string]: never;";

const PREAMBLE = `// Written by \`waybill types\`. Run that again rather than edit this file.
import type { Handler, TaskContext } from "waybill";

/** For \`defineConfig<Pack>(…)\` and \`Config<Pack>\`. */
export interface Pack {
  handlers: Handlers;
  tools: Tools;
}

export type Handles<Input, Result> = (input: Input, task: Task) => Result | PromiseLike<Result>;`;

/**
 * A TypeScript module for a program's handlers and tools. Users' names are only ever those of
 * properties, so one called `Promise`, `string` or `class` hides nothing.
 */
export function handlerTypes(
  linked: LinkedProgram,
  sources: readonly DefinitionSource[],
): Promise<string> {
  const skills = linked.all("skill").filter((it) => ["code", "hybrid"].includes(it.executor));
  const tools = linked.all("tool");
  const docs = new Map(sources.map(({ kind, name, doc }) => [`${kind} ${name}`, doc]));
  const docOf = ({ kind, name }: Skill | Tool) => comment(docs.get(`${kind} ${name}`));

  const handlers = [...new Set(skills.map(({ handler }) => handler))].map((handler) => {
    const served = skills.filter((skill) => skill.handler === handler);
    return `${docOf(served[0]!)}${key(handler)}?: ${served.map(signatureOf).join(" & ")};`;
  });
  // Another version of a skill may take and give anything.
  const versioned = [...new Set(skills.flatMap(({ name, handler }) => [name, handler]))].map(
    (name) => `[version: \`${name.replace(/[`$\\]/g, "\\$&")}@\${number}\`]: Handler;`,
  );
  const toolLines = tools.map((tool) => `${docOf(tool)}${key(tool.name)}?: ${signatureOf(tool)};`);
  const named = namedTypesOf(linked, [...skills, ...tools]);
  const declared = (side: Side) => named.map((type) => declarationOf(type, side, linked));

  const parts = [
    PREAMBLE,
    `export interface Handlers ${block(skills.length > 0 ? [...handlers, ...versioned] : [NONE])}`,
    `export interface Tools ${block(toolLines.length > 0 ? toolLines : [NONE])}`,
    `export interface Task extends Omit<TaskContext, "call"> ${block(tools.map(callOf))}`,
    `/** As a handler gets them. */\nexport interface Given ${block(declared("Given"))}`,
    `/** As a handler may give them. */\nexport interface Returned ${block(declared("Returned"))}`,
  ];
  return format(parts.join("\n\n"), { parser: "typescript", printWidth: 100 });
}

function signatureOf(callee: Skill | Tool): string {
  const { parameters, result } = callee;
  const mayDecline = callee.kind === "skill" && callee.executor === "hybrid";
  const nothing = mayDecline || result?.kind === "optional" ? " | void" : "";
  const returned = result ? typeOf(result, "Returned") + nothing : "unknown";
  return `Handles<${recordOf(parameters, "Given")}, ${returned}>`;
}

function callOf({ name, parameters, result }: Tool): string {
  const input = `input${parameters.some(isRequired) ? "" : "?"}: ${recordOf(parameters, "Returned")}`;
  const given = result ? typeOf(result, "Given") : "null";
  return `call(this: void, tool: ${JSON.stringify(name)}, ${input}): Promise<${given}>;`;
}

type NamedType = Extract<Type, { name: string }>;

/** The enums and records that cross the boundary, so that no other change makes the file stale. */
function namedTypesOf(linked: LinkedProgram, callees: readonly (Skill | Tool)[]): NamedType[] {
  const named = new Map<string, NamedType>();
  const fields = callees.flatMap(({ parameters, result }) =>
    result ? [...parameters, { name: "result", type: result }] : parameters,
  );
  containsType({ kind: "struct", fields }, linked.declarations, (type) => {
    if ("name" in type) named.set(type.name, type);
    return false;
  });
  return [...named.keys()].sort().map((name) => named.get(name)!);
}

function declarationOf({ kind, name }: NamedType, side: Side, { declarations }: LinkedProgram) {
  if (kind === "record") return `${key(name)}: ${recordOf(declarations.fields(name), side)};`;
  const members = declarations.members(name).map((member) => JSON.stringify(member));
  return `${key(name)}: ${members.join(" | ") || "never"};`;
}

function recordOf(fields: readonly Field[], side: Side): string {
  if (fields.length === 0) return "Record<string, never>";
  const lines = fields.map((field) => {
    const mark = side === "Returned" && !isRequired(field) ? "?" : "";
    const type = typeOf(field.type, side);
    // A `Decimal` and an `Instant` are both strings, so a hover tells which it is.
    const isPlain = !type.includes("string") || field.type.kind === "Text";
    const note = isPlain ? "" : comment(describeType(field.type));
    return `${note}${key(field.name)}${mark}: ${type};`;
  });
  return block(lines);
}

function typeOf(type: Type, side: Side): string {
  switch (type.kind) {
    case "Int":
      return "number";
    case "Bool":
      return "boolean";
    case "never":
      return "never";
    case "optional":
      return `${typeOf(type.inner, side)} | null`;
    case "list":
      return `${side === "Given" ? "Array" : "ReadonlyArray"}<${typeOf(type.item, side)}>`;
    case "enum":
    case "record":
      return `${side}[${JSON.stringify(type.name)}]`;
    case "struct":
      return recordOf(type.fields, side);
    default:
      return "string";
  }
}

function block(lines: readonly string[]): string {
  return `{\n${lines.join("\n")}}`;
}

function key(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
}

function comment(doc: string | undefined): string {
  return doc ? `/** ${doc.replaceAll("*/", "*\\/").replace(/\s+/g, " ")} */\n` : "";
}
