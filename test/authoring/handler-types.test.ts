import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { readSources } from "../../src/app/sources.js";
import { handlerTypes } from "../../src/authoring/handler-types.js";
import { compile } from "../../src/compiler/compile.js";
import { link } from "../../src/rules/link.js";
import { ROOT } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

function typesOf(files) {
  const { program, sources, diagnostics } = compile(files);
  expect(program, JSON.stringify(diagnostics)).not.to.equal(null);
  return handlerTypes(link(program), sources);
}

const PACK = `enum Pack { A, B }
type Promise { amount: Decimal, terms: Pack = A, next: Promise?, tags: [Code] = [] }
tool findRate(lane: Text, days: Int = 1) -> Decimal?
/// Ends a comment: */
skill Price(no: Code, count: Int, due: Instant?) -> Promise { executor code }
skill Read(caption: Text) -> Int { executor hybrid, handler read }
skill Release() { executor code }
skill Sign() { executor human }`;

const RIGHT = [
  "handlers: { Price: ({ no, count }) => ({ amount: no.trim() + count.toFixed() }) }",
  'handlers: { Price: async () => ({ amount: "1", terms: "B", next: { amount: "2" } }) }',
  'handlers: { Price: async (_, { call }) => ({ amount: (await call("findRate", { lane: "a" })) ?? "0" }) }',
  "handlers: { read({ caption }) { if (caption) return 1; }, Release: (_, task) => task.log(task.id) }",
  'handlers: { "Price@1": (input) => input.gone }',
  'tools: { findRate: ({ days }) => (days > 1 ? "1" : null) }, tenants: ["acme"]',
];
const WRONG = [
  "handlers: { Price: () => ({ amount: 1 }) }",
  "handlers: { Price: async () => ({}) }",
  "handlers: { Price: () => undefined }",
  'handlers: { Price: () => ({ amount: "1", terms: "C" }) }',
  "handlers: { Price: ({ weight }) => ({ amount: String(weight) }) }",
  "handlers: { Price: ({ count }: { count: string }) => ({ amount: count }) }",
  "handlers: { Price: ({ no }: { no: string; count: number; due: string | null; more: 1 }) => ({ amount: no }) }",
  "handlers: { Price: ({ due }) => ({ amount: due }) }",
  'handlers: { read: () => "1" }',
  'handlers: { Prise: () => ({ amount: "1" }) }',
  "handlers: { Sign() {} }",
  'handlers: { Release: (_, task) => task.call("findRate", { lane: 1 }) }',
  'handlers: { Release: (_, task) => task.call("findRat", { lane: "a" }) }',
  "tools: { findRate: () => true }",
  "tools: { findRate: ({ lanes }) => lanes }",
];
const EXAMPLES = ["dsl/shipment", "dsl/ocean", "template"];

describe("the types for handlers", () => {
  it("make tsc fail on each wrong handler or tool, and on no other", async () => {
    const head = 'import { defineConfig } from "waybill"; import type { Pack } from "./types.js";';
    const configs = [...RIGHT, ...WRONG].map((config) => `defineConfig<Pack>({ ${config} });`);
    const untyped =
      "defineConfig({ handlers: { Any: ({ a }: { a: 1 }, task) => a + task.attempt } });";
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: "nodenext",
      types: ["node"],
    };
    const include = ["*.ts", ...EXAMPLES.map((dir) => join(ROOT, dir))];
    const cwd = folderWith({
      "package.json": '{ "type": "module" }',
      "tsconfig.json": JSON.stringify({ compilerOptions, include }),
      "types.ts": await typesOf([{ path: "pack.way", text: PACK }]),
      "configs.ts": [head, ...configs, untyped].join("\n"),
    });
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/waybill"));
    symlinkSync(join(ROOT, "node_modules/@types"), join(cwd, "node_modules/@types"));

    const { stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), { cwd, encoding: "utf8" });
    const faulted = new Set(stdout.match(/^\S+?\(\d+/gm));
    const expected = WRONG.map((_, index) => `configs.ts(${RIGHT.length + index + 2}`);
    expect([...faulted], stdout).to.deep.equal(expected);
  });

  for (const dir of EXAMPLES) {
    it(`are up to date in ${dir}`, async () => {
      const kept = readFileSync(join(ROOT, dir, "waybill.types.ts"), "utf8");
      expect(kept).to.equal(await typesOf(await readSources(join(ROOT, dir))));
    });
  }
});
