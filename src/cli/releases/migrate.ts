import { readFile } from "node:fs/promises";
import { SetupError } from "../../app/setup-error.js";
import { parseExactJson } from "../../values/exact-json.js";
import { type ApiClient, createApiClient } from "../api-client.js";
import { type Migration, Report } from "./migration-report.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import type { Rename } from "./renames.js";

interface Options extends OutputOptions {
  readonly to?: number;
  readonly rename?: Rename[];
  readonly results?: string;
  /** Given only with `--apply`. */
  readonly reason?: string;
  readonly apply?: boolean;
}

interface Page {
  readonly nodes: readonly Migration[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
  readonly totalCount?: number;
}

const FIELDS =
  "processInstanceId version state blockers { code step message } effects { code step message }";
const PLAN = `query ($input: PlanMigrationInput!, $after: String, $counted: Boolean = false) {
  planMigration(input: $input, after: $after) {
    nodes { ${FIELDS} } pageInfo { hasNextPage endCursor } totalCount @include(if: $counted)
  }
}`;
const MIGRATE = `mutation ($input: MigrateInput!) { migrate(input: $input) { ${FIELDS} } }`;

/** An instance that moves between its plan and its migration is planned again, so many times. */
const TRIES = 5;

/** With no name, which is `--all`, every process is migrated in turn. */
export async function run(name: string | undefined, options: Options): Promise<void> {
  const api = createApiClient();
  const aids = {
    toRelease: options.to ?? (await newestRelease(api)),
    renames: options.rename,
    results: options.results === undefined ? [] : await readResults(options.results),
  };
  const { toRelease } = aids;
  const reports = [];
  for (const each of name === undefined ? await processNames(api) : [name]) {
    const report = await migrateProcess(api, each, aids, options);
    if (name !== undefined || report.instances > 0) reports.push(report);
  }

  const isApplied = options.apply === true;
  const summaries = reports.map((report) => report.summary());
  const lines = reports.map((report) => report.describe(isApplied));
  if (reports.length === 0) lines.push(`No live instance is on a release other than ${toRelease}.`);
  if (!isApplied && summaries.some(({ ready }) => ready > 0)) {
    lines.push("Nothing has changed. Add --apply and --reason to migrate.");
  }
  printResult(options, name === undefined ? summaries : summaries[0], lines.join("\n"));
  if (isApplied && summaries.some((it) => it.blocked + it.conflict > 0)) process.exitCode = 1;
}

/** Each instance moves in a commit of its own and then leaves the list, so a rerun does the rest. */
async function migrateProcess(
  api: ApiClient,
  name: string,
  aids: { readonly toRelease: number },
  options: Options,
): Promise<Report> {
  const plan = async (more: object, ids?: string[]) => {
    const variables = JSON.stringify({ input: { process: name, ids, ...aids }, ...more });
    return (await api<{ planMigration: Page }>(PLAN, variables)).planMigration;
  };

  async function apply(plans: readonly Migration[], tries: number): Promise<Migration[]> {
    const ready = plans.filter(({ state }) => state === "READY");
    const instances = ready.map((it) => ({
      id: it.processInstanceId,
      expectedVersion: it.version,
    }));
    const variables = JSON.stringify({ input: { instances, reason: options.reason, ...aids } });
    const done =
      ready.length === 0 ? [] : (await api<{ migrate: Migration[] }>(MIGRATE, variables)).migrate;
    const stale = tries > 1 ? done.filter(({ state }) => state === "CONFLICT") : [];
    const again =
      stale.length === 0
        ? []
        : await apply(
            (
              await plan(
                {},
                stale.map((it) => it.processInstanceId),
              )
            ).nodes,
            tries - 1,
          );
    return [
      ...plans.filter((it) => !ready.includes(it)),
      ...done.filter((it) => !stale.includes(it)),
      ...again,
    ];
  }

  const report = new Report(name, aids.toRelease);
  let page = await plan({ counted: true });
  const total = page.totalCount!;
  for (;;) {
    report.add(options.apply ? await apply(page.nodes, TRIES) : page.nodes);
    if (process.stderr.isTTY) process.stderr.write(`\r${report.instances} of ${total}\u001b[K`);
    if (!page.pageInfo.hasNextPage) break;
    page = await plan({ after: page.pageInfo.endCursor });
  }
  if (process.stderr.isTTY) process.stderr.write("\r\u001b[K");
  return report;
}

async function processNames(api: ApiClient): Promise<string[]> {
  return (await api<{ liveProcessNames: string[] }>("{ liveProcessNames }", "{}")).liveProcessNames;
}

async function newestRelease(api: ApiClient): Promise<number> {
  const { release } = await api<{ release: { number: number } | null }>(
    "{ release { number } }",
    "{}",
  );
  if (!release) throw new SetupError("Nothing has been deployed.");
  return release.number;
}

/** `{ "WORKFLOW.step": result }`, or the API's list of `{ step, result }`. */
async function readResults(file: string): Promise<unknown[]> {
  let given: unknown;
  try {
    given = parseExactJson(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw new SetupError(`${file}: ${(error as Error).message}`);
  }
  if (Array.isArray(given)) return given;
  if (typeof given !== "object" || given === null) {
    throw new SetupError(`${file}: expected an object such as { "WORKFLOW.step": result }`);
  }
  return Object.entries(given).map(([step, result]: [string, unknown]) => ({ step, result }));
}
