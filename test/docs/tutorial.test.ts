import { execFile } from "node:child_process";
import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "chai";
import { graphql, ROOT, startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { until } from "../support/until.js";
import { blocksOf, readPage } from "./pages.js";

/** Does what each kind of block asks of someone who follows the page. */
class Reader {
  readonly home = folderWith();
  readonly pack = join(this.home, "orders");
  server;
  last = { command: "", status: 0, output: "" };

  constructor() {
    symlinkSync(join(ROOT, "dist/src/cli/main.js"), join(this.home, "waybill"));
  }

  async sh(command) {
    expect(this.last.status, this.last.output).to.equal(0);
    if (command === "waybill dev\n") {
      this.server = await startServer(["dev"], { cwd: this.pack });
      return;
    }
    if (command.startsWith("curl")) await this.approveInInbox();
    const env = { PATH: this.home + delimiter + process.env.PATH, ...this.server?.env };
    const cwd = command.startsWith("waybill init") ? this.home : this.pack;
    const { code, stdout, stderr } = await promisify(execFile)("sh", ["-ec", command], {
      cwd,
      env,
    }).catch((failure) => failure);
    this.last = { command, status: code ?? 0, output: stdout + stderr };
  }

  /** Each line was printed, with anything in place of `…`. Only a command that shows an error fails. */
  text(shown) {
    const { command, status, output } = this.last;
    for (const line of shown.trimEnd().split("\n")) {
      const parts = line.split("…").map((part) => part.replace(/\W/g, "\\$&"));
      expect(output, command).to.match(new RegExp(`^${parts.join(".*")}$`, "m"));
    }
    expect(status, output).to.equal(shown.startsWith("error") ? 1 : 0);
    this.last.status = 0;
  }

  diff(lines) {
    const without = (mark) =>
      lines.replace(new RegExp(`^[${mark}].*\n`, "gm"), "").replace(/^./gm, "");
    const file = join(this.pack, "orders.way");
    const parts = readFileSync(file, "utf8").split(without("+"));
    expect(parts, lines).to.have.length(2);
    writeFileSync(file, parts.join(without("-")));
  }

  way(scenario) {
    appendFileSync(join(this.pack, "scenarios.way"), `\n${scenario}`);
  }

  async approveInInbox() {
    const open = "{ reviews { nodes { id version } } }";
    const review = await until(async () => (await graphql(this.server, open)).reviews.nodes[0]);
    const approve = `mutation ($id: ID!, $version: Int!) {
      decideReview(input: { id: $id, expectedVersion: $version, decision: APPROVE }) { id }
    }`;
    await graphql(this.server, approve, review);
  }
}

describe("docs/tutorial.md @long", () => {
  it("gives what it shows, when it is followed to the letter", async () => {
    const reader = new Reader();
    try {
      for (const { language, code } of blocksOf(readPage("docs/tutorial.md"))) {
        await reader[language](code);
      }
      expect(reader.last.output).to.include("COMPLETED");
    } finally {
      await reader.server?.stop();
    }
  }).timeout(120_000);
});
