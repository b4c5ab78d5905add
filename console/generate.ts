// Writes src/api/generated.ts from the API's schema and the console's .graphql files: a constant
// for each operation, and a type for each fragment. It fails on an operation that the API refuses.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codegen } from "@graphql-codegen/core";
import * as operations from "@graphql-codegen/typescript-operations";
import {
  concatAST,
  parse,
  print,
  printSchema,
  separateOperations,
  Source,
  stripIgnoredCharacters,
  validate,
} from "graphql";
import { coreSchema } from "../src/api/schema.js";

const SOURCE = join(import.meta.dirname, "src");

const document = concatAST(
  readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".graphql"))
    .map((name) => join(SOURCE, name))
    .map((path) => parse(new Source(readFileSync(path, "utf8"), path))),
);

const errors = validate(coreSchema(), document);
if (errors.length > 0) {
  console.error(errors.join("\n\n"));
  process.exit(1);
}

// The API has one scalar for all JSON. These fields always hold a narrower kind of it.
const narrowed = printSchema(coreSchema())
  .replaceAll(/^( {2}\w*[sS]chema): JSON/gm, "$1: JsonSchema")
  .replaceAll(/^( {2}(?:facts|payload|settings|data)): JSON/gm, "$1: JsonObject");

const types = await codegen({
  filename: "generated.ts",
  schema: parse(`${narrowed} scalar JsonSchema scalar JsonObject`),
  documents: [{ document }],
  config: {
    scalars: {
      ID: "string",
      DateTime: "string",
      JSON: "Json",
      JsonObject: { input: "Json", output: "Fields" },
      JsonSchema: "Schema",
    },
    strictScalars: true,
    immutableTypes: true,
    omitOperationSuffix: true,
    operationResultSuffix: "Answer",
  },
  skipDocumentsValidation: true,
  plugins: [{ operations: {} }],
  pluginMap: { operations },
});

const constants = Object.entries(separateOperations(document)).map(([name, operation]) => {
  const constant = name.replaceAll(/\B[A-Z]/g, "_$&").toUpperCase();
  const text = JSON.stringify(stripIgnoredCharacters(print(operation)));
  return `export const ${constant}: Operation<${name}Answer, ${name}Variables> = ${text};`;
});

const lines = [
  "// Written by `npm run console:types`. Do not edit.",
  'import type { Schema } from "../forms/schema";',
  'import type { Operation } from "./request";',
  'import type { Fields, Json } from "./shapes";',
  types,
  ...constants,
];
const [output, text] = [join(SOURCE, "api/generated.ts"), lines.join("\n")];
// A build that watches the file would start again after every write.
if (!existsSync(output) || readFileSync(output, "utf8") !== text) writeFileSync(output, text);
