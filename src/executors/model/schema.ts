import type { Role, Skill } from "../../ir/definition.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { parseExactJson } from "../../values/exact-json.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { CheckedResult } from "../result.js";
import type { ModelRequest } from "./client.js";

export interface AnswerShape {
  readonly schema: Fields;
  /** The result within the model's text, not yet validated. */
  read(text: string): CheckedResult;
}

/** A strict schema's root must be an object, so any other result goes inside one. */
export function answerShape(linked: LinkedProgram, result: Type): AnswerShape {
  const wrapped = result.kind !== "record" && result.kind !== "struct";
  const root: Type = wrapped
    ? { kind: "struct", fields: [{ name: "result", type: result }] }
    : result;
  return {
    schema: strictSchema(linked, root),
    read(text) {
      let answer: Value;
      try {
        // A server that does not enforce the format lets a model fence its JSON as Markdown.
        answer = parseExactJson(text.trim().replace(/^```(json)?|```$/g, "")) as Value;
      } catch (error) {
        return { fault: `it is not JSON: ${(error as Error).message}` };
      }
      if (!wrapped) return { result: answer };
      const inner = (answer as Fields | null)?.["result"];
      return inner === undefined
        ? { fault: 'it must be an object with the field "result"' }
        : { result: inner };
    },
  };
}

/** The tools that both the skill and its role name. */
export function toolShapes(linked: LinkedProgram, skill: Skill, role: Role): ModelRequest["tools"] {
  return skill.tools
    .filter((name) => role.tools.includes(name))
    .map((name) => {
      const fields = linked.get("tool", name).parameters;
      return { name, schema: strictSchema(linked, { kind: "struct", fields }) };
    });
}

function strictSchema(linked: LinkedProgram, type: Type): Fields {
  return strict(linked.jsonSchema(type));
}

/** In a strict schema every property is required, and none has a default. */
function strict(schema: Fields): Fields {
  const { default: _default, properties, items, anyOf, $defs, pattern, ...rest } = schema;
  return {
    ...rest,
    ...(typeof pattern === "string" && { pattern: plainPattern(pattern) }),
    ...(properties && {
      properties: eachStrict(properties as Fields),
      required: Object.keys(properties),
      additionalProperties: false,
    }),
    ...(items && { items: strict(items as Fields) }),
    ...(anyOf && { anyOf: (anyOf as Fields[]).map(strict) }),
    ...($defs && { $defs: eachStrict($defs as Fields) }),
  };
}

/** llama.cpp, and so Ollama, turns a pattern into a grammar, and knows neither `\d` nor `(?:`. */
function plainPattern(pattern: string): string {
  return pattern.replaceAll("\\d", "[0-9]").replaceAll("(?:", "(");
}

function eachStrict(schemas: Fields): Fields {
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [name, strict(schema as Fields)]),
  );
}
