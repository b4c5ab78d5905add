import { type Command, Option } from "commander";
import { repeatable } from "./command.js";

/** Adds the options that say how a file of rows is written. They parse to `SpreadsheetOptions`. */
export function withSpreadsheetOptions(command: Command): Command {
  return command
    .addOption(new Option("--decimal <mark>", "settles 1.234").choices(["point", "comma"]))
    .addOption(new Option("--dates <order>", "settles 01/02/2030").choices(["dmy", "mdy", "ymd"]))
    .option("--zone <zone>", "for times with no offset, such as Asia/Ho_Chi_Minh")
    .option("--skip-column <heading>", "leave a column out; repeatable", repeatable)
    .option(
      "--columns <fields>",
      "for a file with no header, such as a,b,-,c; - leaves a column out",
      (fields) => fields.split(","),
    )
    .option("--encoding <name>", "of a CSV file that is not UTF-8, such as latin1")
    .option("--sheet <name>", "which sheet of an XLSX file");
}
