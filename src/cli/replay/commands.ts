import type { Command } from "commander";
import { command, repeatable } from "../command.js";
import { parseAge } from "../db/age.js";
import { withSpreadsheetOptions } from "../spreadsheet-options.js";

export function addReplayCommands(program: Command): void {
  const summary = "say what the definitions would have done to the cases at WAYBILL_URL";
  withSpreadsheetOptions(
    command(program, "replay", summary, () => import("./replay.js"))
      .argument("[dir]", "the folder of .way files", ".")
      .option("--process <name>", "only the cases that have run this process")
      .option("--since <age>", "only the cases that began in this time, such as 30d", parseAge)
      .option(
        "--table <name=file>",
        "try these rows in place of the table's; repeatable",
        repeatable,
      )
      .optionsGroup("With --table:"),
  );
  command(
    program,
    "scenario",
    "print a case's history as a scenario",
    () => import("./scenario.js"),
  )
    .argument("<type>", "the case's type")
    .argument("<key...>", "the parts of its key");
}
