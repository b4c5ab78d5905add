// Servers that only tests need. Debian's packages are unpacked and not installed: that needs no
// root, starts no service and leaves the machine's own servers alone.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function cacheFolder(name) {
  return fileURLToPath(new URL(`../node_modules/.cache/${name}`, import.meta.url));
}

/** Unpacks the packages into `folder`, with the libraries that they need and the machine lacks. */
export function unpackPackages(folder, packages) {
  if (existsSync(folder)) return;
  const work = `${folder}-download`;
  mkdirSync(join(work, "lists/partial"), { recursive: true });
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd: work, encoding: "utf8", stdio: "pipe" });
  const own = ["-o", `Dir::State::Lists=${work}/lists`, "-o", `Dir::Cache=${work}`];
  const apt = (...words) => run("apt-get", ...own, ...words);
  try {
    apt("update");
    const plan = apt("install", "--simulate", "--no-install-recommends", ...packages);
    const libraries = plan.match(/(?<=^Inst )(lib|python3-)\S+/gm) ?? [];
    apt("download", ...new Set([...packages, ...libraries]));
    for (const file of readdirSync(work).filter((name) => name.endsWith(".deb"))) {
      run("dpkg-deb", "--extract", file, "root");
    }
    renameSync(join(work, "root"), folder);
  } finally {
    rmSync(work, { recursive: true });
  }
}
