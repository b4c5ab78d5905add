import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect } from "chai";
import { ROOT } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const IN_SOURCE =
  "values spreadsheets ir rules compiler kernel executors authoring store connectors runtime api app cli";
const LAYERS = ["grammar", ...IN_SOURCE.split(" ").map((name) => `src/${name}`)];

describe("the linter's import rule", () => {
  it("knows every folder of the source", () => {
    const folders = readdirSync(join(ROOT, "src")).map((name) => `src/${name}`);
    expect(LAYERS).to.include.members(folders);
  });

  it("fails on each import from a later folder, or by the kernel from the compiler", () => {
    const files = { ".oxlintrc.json": readFileSync(join(ROOT, ".oxlintrc.json")) };
    const forbidden = [];
    for (const [position, from] of LAYERS.entries()) {
      for (const to of LAYERS) {
        const file = `${from}/inner/uses-${posix.basename(to)}.ts`;
        files[file] = `export type { A } from "${posix.relative(`${from}/inner`, to)}/a.js";`;
        const isCompiler = to === "grammar" || to === "src/compiler";
        if (LAYERS.indexOf(to) > position || (from === "src/kernel" && isCompiler)) {
          forbidden.push(file);
        }
      }
    }
    const oxlint = join(ROOT, "node_modules/.bin/oxlint");
    const { status, stdout } = spawnSync(oxlint, ["--format=json"], { cwd: folderWith(files) });
    expect(status).to.equal(1);
    expect(JSON.parse(stdout).diagnostics.map(({ filename }) => filename)).to.have.members(
      forbidden,
    );
  });
});
