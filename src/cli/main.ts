#!/usr/bin/env node
import { createRequire } from "node:module";
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { addCaseCommands } from "./case/commands.js";
import { command, repeatable } from "./command.js";
import { parseAge } from "./db/age.js";
import { parseExpiry } from "./keys/expiry.js";
import { describeFailure } from "./terminal/failure.js";
import { parseRename } from "./releases/renames.js";
import { addReplayCommands } from "./replay/commands.js";
import { withSpreadsheetOptions } from "./spreadsheet-options.js";

const DEFAULT_PORT = 4000;
const WRONG_USAGE = 2;

const { version, description } = createRequire(import.meta.url)("waybill/package.json") as {
  version: string;
  description: string;
};

const program = new Command("waybill")
  .description(description)
  .version(version)
  // So that `table export --version 3` keeps its own option.
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for the usage.")
  .exitOverride();

const DIR = ["[dir]", "the folder of .way files", "."] as const;
const PORT = ["--port <number>", "0 picks a free port", parsePort] as const;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}

function parseRelease(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("A release is a whole number from 1.");
}

function parseVersion(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("A version is a whole number.");
}

function parseBatch(text: string): string {
  if (text.trim() !== "") return text;
  throw new InvalidArgumentError("A batch needs a name, such as 2030-W05.");
}

command(
  program,
  "init",
  "write a small working pack",
  () => import("./authoring/init.js"),
).argument("[dir]", "made if it is not there", ".");

command(
  program,
  "dev",
  "run everything, and redeploy on each save",
  () => import("./server/dev.js"),
)
  .argument(...DIR)
  .option(...PORT, DEFAULT_PORT)
  .option("--data <dir>", "where the database is kept, unless DATABASE_URL is set", ".waybill");

command(program, "serve", "run in production, on DATABASE_URL", () => import("./server/serve.js"))
  .argument("[dir]", "the folder of waybill.config.ts", ".")
  .option(...PORT, DEFAULT_PORT)
  .option("--host <host>", "the address to listen on", "127.0.0.1")
  .addOption(new Option("--only <part>", "run one part alone").choices(["api", "worker"]))
  .hook("preAction", (serve) => {
    // Many workers may share a machine, so each takes a free port unless it is given one.
    const isUnsaid = serve.getOptionValueSource("port") === "default";
    if (isUnsaid && serve.getOptionValue("only") === "worker") serve.setOptionValue("port", 0);
  });

command(program, "check", "compile the definitions", () => import("./authoring/check.js"))
  .argument(...DIR)
  .addOption(new Option("--github", "print annotations for GitHub Actions").conflicts("json"));

command(program, "test", "run the scenarios, with no database", () => import("./test/test.js"))
  .argument(...DIR)
  .option("--grep <text>", "only those whose name holds this text")
  .option("--coverage", "name the steps, rules and table rows that none of them reached")
  .option("--junit <file>", "also write the results there, as JUnit XML")
  .option("--watch", "run them again on each save");

command(
  program,
  "decide",
  "evaluate a decision for each JSON line",
  () => import("./authoring/decide.js"),
)
  .argument("<dir>", "the folder of .way files")
  .argument("<name>", "a decision or a function, whose arguments come on standard input");

command(
  program,
  "types",
  "print TypeScript types for handlers",
  () => import("./authoring/types.js"),
).argument(...DIR);

command(
  program,
  "graph",
  "print a definition as a Mermaid chart",
  () => import("./authoring/graph.js"),
)
  .argument("<dir>", "the folder of .way files")
  .argument("<name>", "a workflow, a process or any other definition")
  .option("--role", "the role of that name, if another definition has it too")
  .option("--open [calls...]", "draw the steps within these calls, or within all");

command(program, "schema", "print the typed GraphQL schema", () => import("./authoring/schema.js"))
  .argument(...DIR)
  .option("--role <role>", "as a member of the role sees it, not an admin; repeatable", repeatable);

command(
  program,
  "import",
  "print a DMN model as .way text",
  () => import("./authoring/import.js"),
).argument("<file>", "DMN 1.1 to 1.5");

command(program, "fmt", "lay out the definitions", () => import("./authoring/fmt.js"))
  .argument(...DIR)
  .option("--check", "name the files that would change, change none, and fail if there are any");

program
  .command("lsp")
  .description("run the language server, for an editor")
  .option("--stdio", "talk on standard input and output, which is the default")
  .option("--clientProcessId <pid>", "stop when that process has ended")
  .action(async () => (await import("./authoring/lsp.js")).run());

command(
  program,
  "deploy",
  "deploy the definitions to WAYBILL_URL",
  () => import("./releases/deploy.js"),
)
  .argument(...DIR)
  .option("--dry-run", "say what would change, and change nothing");

const RENAME = [
  "--rename <old=new>",
  "of WORKFLOW.step, a workflow or a rule; repeatable",
  parseRename,
] as const;

command(program, "diff", "say what a deploy would change", () => import("./releases/diff.js"))
  .argument(...DIR)
  .option(...RENAME);

command(
  program,
  "migrate",
  "plan or apply a migration of live instances",
  () => import("./releases/migrate.js"),
)
  .argument("[process]")
  .option("--all", "every process and router, in place of one")
  .option("--to <release>", "by default the newest", parseRelease)
  .option(...RENAME)
  .option("--results <file>", 'JSON such as {"WORKFLOW.step": result}, for what instances lack')
  .option("--apply", "migrate, rather than only plan")
  .option("--reason <text>", "why, for the audit; required with --apply")
  .hook("preAction", (migrate) => {
    const { all, apply, reason } = migrate.opts<{ all?: true; apply?: true; reason?: string }>();
    if (migrate.args.length !== (all ? 0 : 1)) migrate.error("error: give a process, or --all");
    if (apply && !reason?.trim()) migrate.error("error: --apply needs a --reason");
  });

const publish = command(
  program,
  "publish",
  "send messages to WAYBILL_URL",
  () => import("./publish/publish.js"),
)
  .argument(
    "<file>",
    'JSON Lines or an array of {"message", "payload", "id"}, or - for standard input',
  )
  .option(
    "--message <name>",
    "the file is CSV, XLSX or a JSON array, and holds payloads of this message",
  )
  .option(
    "--batch <id>",
    "names this batch, so that lines which came in another are sent",
    parseBatch,
  )
  .option("--resume", "this batch was sent before: skip the lines that arrived then")
  .optionsGroup("With --message:")
  .option("--party <party>", "which of the key's parties sends the rows");
withSpreadsheetOptions(publish).hook("preAction", () => {
  const { message, json, batch, resume, ...forRows } = publish.opts();
  const hasRows =
    /\.(?:[ct]sv|xls[xm]?)$/i.test(publish.args[0]!) || Object.keys(forRows).length > 0;
  if (hasRows && message === undefined) publish.error("error: CSV or XLSX needs a --message");
});

const table = program.command("table").description("look after the tables at WAYBILL_URL");

function tableChange(change: Command): Command {
  return change
    .option("--dry-run", "say what would change, and change nothing")
    .option("--reason <text>", "why, for the audit")
    .option("--expected-version <number>", "only if that is in force; 0 for none", parseVersion);
}

withSpreadsheetOptions(
  tableChange(command(table, "load", "replace all its rows", () => import("./table/load.js")))
    .argument("<table>")
    .argument("<file>", "CSV or XLSX, or - for standard input")
    .option("--allow-empty", "the file may have no rows"),
);

table
  .command("export <table>")
  .description("print its rows as CSV")
  .option("--version <number>", "by default the newest", parseVersion)
  .action(async (name, options) => (await import("./table/export.js")).run(name, options));

command(table, "versions <table>", "list its loads", () => import("./table/versions.js"));

tableChange(
  command(
    table,
    "restore <table>",
    "load an earlier version again",
    () => import("./table/restore.js"),
  ),
).requiredOption("--version <number>", "the version whose rows to bring back", parseVersion);

addCaseCommands(program);
addReplayCommands(program);

const schedules = program.command("schedules").description("see or fire those at WAYBILL_URL");
command(schedules, "list", "show last and next ticks", () => import("./schedules/list.js"));
command(schedules, "fire <name>", "run its actions now", () => import("./schedules/fire.js"))
  .requiredOption("--reason <text>", "why, for the audit")
  .option("--tick <instant>", "the time that its actions see; by default now");

for (const [name, summary] of [
  ["pause", "stop attempts, sends or ticks from beginning"],
  ["unpause", "let them go on"],
] as const) {
  command(program, name, summary, async () => ({
    run: (await import("./pauses/change.js")).changeBy(name),
  }))
    .addArgument(new Argument("<kind>").choices(["skill", "channel", "schedule", "instance"]))
    .argument("<target>", "a name, or the id of a process instance")
    .requiredOption("--reason <text>", "why, for the audit");
}

command(program, "pauses", "list what is paused", () => import("./pauses/list.js"));

const db = program.command("db").description("look after the database at DATABASE_URL");
command(db, "migrate", "bring the schema up to date", () => import("./db/migrate.js"));
command(db, "verify", "check the invariants", () => import("./db/verify.js"));
command(db, "prune", "delete finished cases", () => import("./db/prune.js")).requiredOption(
  "--older-than <age>",
  "how long they have been finished, such as 90d",
  parseAge,
);
command(
  db,
  "restored",
  "make a restored backup safe to serve",
  () => import("./db/restored.js"),
).option("--nothing-lost", "the copy has every commit of the original, so hold nothing");

const keys = program.command("keys").description("manage the API keys at DATABASE_URL");
command(keys, "create", "print a new key", () => import("./keys/create.js"))
  .requiredOption("--tenant <name>", "created if it is new")
  .requiredOption("--subject <name>", "who holds the key, as the audit will name them")
  .option(
    "--grant <grant>",
    "read, publish, work, deploy, data, operate or admin; repeatable",
    repeatable,
  )
  .option("--role <role>", "a role of the definitions; repeatable", repeatable)
  .option("--party <party>", "a partner whose cases a scoped role may see; repeatable", repeatable)
  .option(
    "--expires <when>",
    "such as 90d or 2030-02-12T17:00+07:00; by default never",
    parseExpiry,
  );
command(keys, "list", "list the keys", () => import("./keys/list.js")).option(
  "--tenant <name>",
  "only this tenant's",
);
command(keys, "revoke", "revoke a key", () => import("./keys/revoke.js"))
  .argument("<id>", "as `keys list` shows it, or the key itself")
  .option("--tenant <name>", "only if it is this tenant's");

// A reader that has seen enough, such as `head`, is no fault of the command.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE);
  // Whatever the command had opened, such as standard input or a user's handlers, must not hold it.
  process.stderr.write(`${describeFailure(error)}\n`, () => process.exit(1));
}
