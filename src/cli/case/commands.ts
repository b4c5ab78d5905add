import { Argument, type Command } from "commander";
import { command, repeatable } from "../command.js";

const STEP = ["--step <step>", 'such as si, PAPERS.si or slot["CSQU3054383"]'] as const;
const PROCESS = ["--process <name>", "if the case has several that are live"] as const;
const DRY_RUN = ["--dry-run", "say what would happen, and change nothing"] as const;

export function addCaseCommands(program: Command): void {
  command(program, "cases", "act on the live cases that a filter finds", () => import("./many.js"))
    .addArgument(new Argument("<action>").choices(["pause", "unpause", "retry", "cancel"]))
    .option("--type <type>", "a case type; --where needs one")
    .option("--where <json>", 'tests of facts, such as {"voyageNo": {"eq": "042W"}}')
    .option("--search <words>", "the beginnings of words in keys and texts")
    .option("--state <state>", "RUNNING, HELD or ENDING; repeatable", repeatable)
    .option("--process <name>", "only this process's instances")
    .option("--apply", "act on them, rather than only list them")
    .option("--reason <text>", "why, for the audit; required with --apply")
    .hook("preAction", (it) => {
      const { apply, reason } = it.opts<{ apply?: true; reason?: string }>();
      if (apply && !reason?.trim()) it.error("error: --apply needs a --reason");
    });

  const group = program.command("case").description("repair one case at WAYBILL_URL");
  const repair: typeof command = (...parts) =>
    command(...parts)
      .argument("<type>")
      .argument("<key...>")
      .option("--reason <text>", "why, for the audit; required unless it is a dry run")
      .hook("preAction", (it) => {
        const { reason, dryRun } = it.opts<{ reason?: string; dryRun?: true }>();
        if (!dryRun && !reason?.trim()) it.error("error: the audit needs a --reason");
      });

  repair(group, "move-timer", "move a sleep or a step's `after`", () => import("./move-timer.js"))
    .requiredOption(...STEP)
    .requiredOption("--to <instant>", "such as 2030-02-12T17:00:00+07:00");
  repair(group, "skip", "end an open step", () => import("./skip.js"))
    .requiredOption(...STEP)
    .option("--result <json>", "the step's result, if it needs one");
  repair(group, "rewind", "go back to a step, and do it again", () => import("./rewind.js"))
    .requiredOption(...STEP)
    .option(...DRY_RUN);
  repair(group, "redirect", "give it a message that went astray", () => import("./redirect.js"))
    .requiredOption("--id <id>", "the message's id, as its sender gave it")
    .option("--by <index=value>", "what it looked for, such as container=CSQU3054383")
    .option("--from <key>", "or the key that it had; repeatable for each field", repeatable)
    .option("--party <party>", "the partner that sent it, if several used that id");
  repair(group, "resume", "try again what holds its process", () => import("./resume.js"))
    .option(...PROCESS)
    .option(...DRY_RUN);
  repair(group, "dismiss", "end those holds, and try nothing again", () => import("./dismiss.js"))
    .option(...PROCESS)
    .option(
      "--alert <id>",
      "only this failure, as `resume --dry-run` lists it; repeatable",
      repeatable,
    );
  repair(group, "erase", "erase texts and files, or the whole case", () => import("./erase.js"))
    .option("--text <text>", "repeatable; - reads one from each line of standard input", repeatable)
    .option("--evidence <id>", "a file to delete; repeatable", repeatable)
    .option("--whole", "delete the case, which must have nothing open");
}
