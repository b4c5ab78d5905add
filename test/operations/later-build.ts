import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IR_FORMAT } from "../../src/ir/definition.js";
import { CASE_FORMAT } from "../../src/store/formats.js";
import { ROOT } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

/**
 * A copy of this build, changed as a later release might be. It has a migration that adds the column
 * `mark` to tasks, which it fills in, and it may have higher formats. Gives its folder.
 */
export function laterBuild({ raisesFormats }: { raisesFormats: boolean }): string {
  const build = folderWith();
  for (const name of ["node_modules", "package.json"]) {
    symlinkSync(join(ROOT, name), join(build, name));
  }
  const filter = (path: string) => !/\.(map|d\.ts)$/.test(path);
  cpSync(join(ROOT, "dist"), join(build, "dist"), { recursive: true, filter });
  const file = (path: string) => join(build, "dist", path);

  function replace(path: string, before: string, after: string): void {
    const text = readFileSync(file(path), "utf8");
    if (!text.includes(before)) throw new Error(`${path} no longer has ${before}`);
    writeFileSync(file(path), text.replace(before, after));
  }

  appendFileSync(
    file("migrations/index.js"),
    `
    MIGRATIONS.push(class Mark9999999999999 {
      up(runner) { return runner.query("alter table waybill.tasks add mark text"); }
    });`,
  );
  appendFileSync(
    file("src/store/entities/task.js"),
    `
    Column("text", { nullable: true, select: false })(TaskEntity.prototype, "mark");`,
  );
  replace("src/store/cases/case-write.js", "worker: workerOf(task),", '$& mark: "later",');
  if (raisesFormats) {
    replace("src/ir/definition.js", `IR_FORMAT = ${IR_FORMAT}`, "$& + 1");
    replace("src/store/formats.js", `CASE_FORMAT = ${CASE_FORMAT}`, "$& + 1");
  }
  return build;
}
