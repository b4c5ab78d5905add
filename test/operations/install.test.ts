import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect } from "chai";
import manifest from "../../package.json" with { type: "json" };
import { graphql, ROOT } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";

const PROGRAM = `import { start } from "waybill";
const app = await start({ dir: "pack" });
const version: number | undefined = (await app.case("ORDER", "A"))?.version;
// @ts-expect-error There is no such event.
app.events({ kinds: ["NOTHING"] });
export { version };
`;

async function run(cwd, program, ...words) {
  const { stdout } = await promisify(execFile)(program, words, { cwd }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** For Waybill with all that it depends on. */
const MOST_MEGABYTES = 171;

function megabytesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.reduce((sum, path) => sum + lstatSync(join(folder, path)).size, 0) / 2 ** 20;
}

/** A repository of the checkout as it stands, with nothing that git ignores. */
async function snapshot() {
  const folder = folderWith();
  const listed = await run(
    ROOT,
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  );
  for (const path of listed.split("\0").filter((it) => it && existsSync(join(ROOT, it)))) {
    cpSync(join(ROOT, path), join(folder, path));
  }
  const author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
  await run(folder, "sh", "-c", `git init -q && git add . && git ${author} commit -qm snapshot`);
  return folder;
}

describe("the package", function () {
  this.timeout(600_000);
  const project = folderWith({ "package.json": '{ "type": "module" }', "program.ts": PROGRAM });
  const waybill = join(project, "node_modules/.bin/waybill");
  const pack = join(project, "pack");

  /**
   * The second install finds the dependencies in place, and replaces only Waybill. The manifest's
   * `overrides` serve the build's tools, and do not reach this project. So it has `light-my-request`
   * as a dependency, to keep Fastify from taking a later one, which needs Node 22.
   */
  async function worksFrom(source) {
    for (const old of [pack, join(project, "node_modules/waybill")])
      rmSync(old, { recursive: true, force: true });
    const options = ["--engine-strict", "--prefer-offline", "--no-audit", "--no-fund"];
    await run(project, "npm", "install", ...options, source);
    expect(megabytesIn(join(project, "node_modules"))).to.be.below(MOST_MEGABYTES);
    await run(project, waybill, "init", "pack");
    const scenarios = JSON.parse(await run(project, waybill, "test", "pack", "--json"));
    expect(scenarios.map(({ passed }) => passed))
      .to.include(true)
      .and.not.include(false);
    await Promise.all([serves(), isTyped()]);
  }

  async function serves() {
    const env = { ...process.env, DATABASE_URL: await freshDatabase() };
    const dev = spawn(waybill, ["dev", "--port", "0", "--json"], {
      cwd: pack,
      env,
    });
    const [exited, stderr] = [once(dev, "exit"), text(dev.stderr)];
    try {
      const { value: line } = await createInterface(dev.stdout)[Symbol.asyncIterator]().next();
      const ready = line ? JSON.parse(line) : expect.fail(await stderr);
      expect(await graphql(ready, "{ release { number } }")).to.deep.equal({
        release: { number: 1 },
      });
      const page = await (await fetch(ready.url)).text();
      const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], ready.url));
      expect(script.headers.get("content-type")).to.include("javascript");
      await script.arrayBuffer();
      expect(await (await fetch(`${ready.url}/graphiql`)).text()).to.include("Waybill GraphiQL");
    } finally {
      dev.kill();
      await exited;
    }
  }

  /** With the package's own declarations checked too, and no types but Node's at hand. */
  function isTyped() {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "nodenext",
      target: "es2023",
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    return run(project, join(ROOT, "node_modules/.bin/tsc"));
  }

  it("depends on all that its JavaScript imports", () => {
    const built = join(ROOT, "dist");
    const imported = readdirSync(built, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".js") && !path.startsWith("console"))
      .flatMap((path) => [
        ...readFileSync(join(built, path), "utf8").matchAll(
          /(?:^(?:import|export) (?:[^"\n]* from )?|\bimport\()"((?:@[\w-]+\/)?\w[\w.-]*)["/]/gm,
        ),
      ])
      .map(([, name]) => name);
    expect(imported).to.include.members(["pg", "tsx"]);
    const declared = [manifest.name, ...Object.keys(manifest.dependencies)];
    expect(declared).to.include.members([...new Set(imported)]);
  });

  it("works when installed from a git URL, which npm builds @long", async () => {
    await worksFrom(`git+file://${await snapshot()}`);
  });

  it("works when installed from `npm pack`", async () => {
    const name = await run(
      ROOT,
      "npm",
      "pack",
      "--silent",
      "--ignore-scripts",
      "--pack-destination",
      project,
    );
    await worksFrom(join(project, name.trim().split("\n").at(-1)));
  });
});
