// Prints the types of operations.graphql for the schema on standard input:
//   waybill schema dsl/shipment --role SHIPPER | tsx examples/portal/generate.ts
import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { codegen } from "@graphql-codegen/core";
import * as typedDocumentNode from "@graphql-codegen/typed-document-node";
import * as operations from "@graphql-codegen/typescript-operations";
import { parse } from "graphql";

const scalars = {
  SafeInt: "number",
  Decimal: "string",
  Date: "string",
  Instant: "string",
  Duration: "string",
  DateTime: "string",
  JSON: "unknown",
};

const document = parse(await readFile(new URL("operations.graphql", import.meta.url), "utf8"));
const types = await codegen({
  filename: "generated.ts",
  schema: parse(await text(process.stdin)),
  documents: [{ document }],
  config: { scalars, strictScalars: true, useTypeImports: true },
  plugins: [{ operations: {} }, { typedDocumentNode: {} }],
  pluginMap: { operations, typedDocumentNode },
});
console.log(`// Written by \`npm run portal:types\`. Do not edit.\n${types}`);
