import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect } from "chai";

const KERNEL = join(import.meta.dirname, "../../src/kernel");
/** Lowest first. The files at the kernel's top come last. */
const LAYERS = [
  "state",
  "transition",
  "messages",
  "paths",
  "tasks",
  "workflow",
  "process",
  "explain",
  "dispatch",
  "migrate",
  "steps",
  "schedules",
  "erasure",
  "commands",
  ".",
];

/** The kernel's files that this one loads at run time. Imports of types alone load nothing. */
function loadedBy(file) {
  const text = readFileSync(join(KERNEL, file), "utf8");
  return [...text.matchAll(/^(?:import|export) (?!type )[^;]*? from "(\.[^"]*)\.js";/gm)]
    .map(([, path]) => relative(KERNEL, join(KERNEL, dirname(file), `${path}.ts`)))
    .filter((path) => !path.startsWith(".."));
}

describe("the kernel's folders", () => {
  const files = readdirSync(KERNEL, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  const imports = new Map(files.map((file) => [file, loadedBy(file)]));
  const layerOf = (file) => LAYERS.indexOf(dirname(file));

  it("are all in the order of layers", () => {
    expect(new Set(files.map(dirname))).to.have.all.keys(LAYERS);
  });

  it("load only their own layer and lower ones", () => {
    const upwards = files.flatMap((file) =>
      imports
        .get(file)
        .filter((other) => layerOf(other) > layerOf(file))
        .map((other) => `${file} loads ${other}`),
    );
    expect(upwards).to.deep.equal([]);
  });
});
