import { type ApiClient, createApiClient } from "../api-client.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { jsonOption } from "./json-option.js";

interface Options extends OutputOptions {
  type?: string;
  where?: string;
  search?: string;
  state?: string[];
  process?: string;
  apply?: boolean;
  reason?: string;
}

interface Chosen {
  id: string;
  type: string;
  key: string[];
  errorCode?: string | null;
  error?: string | null;
}

const AT_ONCE = 500;

const FIND = `query ($type: String, $where: JSON, $search: String, $states: [InstanceState!],
    $process: String, $after: String) {
  cases(type: $type, where: $where, search: $search, states: $states, process: $process,
      first: ${AT_ONCE}, after: $after) {
    nodes { id type key } pageInfo { hasNextPage endCursor }
  }
}`;
const ACT = `mutation ($ids: [ID!]!, $action: CaseAction!, $process: String, $reason: String!) {
  results: actOnCases(ids: $ids, action: $action, process: $process, reason: $reason) {
    count errorCode error
  }
}`;

export async function run(action: string, options: Options): Promise<void> {
  const api = createApiClient();
  const cases = await choose(api, options);
  if (!options.apply) {
    const end = `${counted(cases.length, "case")}. To ${action} them, add --apply and a --reason.`;
    printResult(options, cases, [...cases.map(nameOf), end].join("\n"));
    return;
  }
  // Each result is printed as it comes, so that a run which is cut off has said what it did.
  for (let first = 0; first < cases.length; first += AT_ONCE) {
    const batch = cases.slice(first, first + AT_ONCE);
    const ids = batch.map(({ id }) => id);
    const variables = {
      ids,
      action: action.toUpperCase(),
      process: options.process,
      reason: options.reason,
    };
    const { results } = await api<{ results: object[] }>(ACT, JSON.stringify(variables));
    batch.forEach((it, index) => Object.assign(it, results[index]));
    const lines = batch.map(
      (it) => `${nameOf(it)}: ${it.error ? JSON.stringify(it.error) : "done"}\n`,
    );
    if (!options.json) process.stdout.write(lines.join(""));
  }
  const refused = cases.filter(({ errorCode }) => errorCode).length;
  printResult(options, cases, `${cases.length - refused} done, ${refused} refused.`);
  if (refused > 0) process.exitCode = 1;
}

/** All are read first, since acting on them may change what the filter finds. */
async function choose(api: ApiClient, options: Options): Promise<Chosen[]> {
  const { type, search, process, state = ["RUNNING", "HELD", "ENDING"] } = options;
  const states = state.map((it) => it.toUpperCase());
  const chosen: Chosen[] = [];
  for (let after: string | undefined; ;) {
    const { cases } = await api<{
      cases: { nodes: Chosen[]; pageInfo: { hasNextPage: boolean; endCursor: string } };
    }>(FIND, jsonOption("where", options.where, { type, search, states, process, after }));
    chosen.push(...cases.nodes);
    if (!cases.pageInfo.hasNextPage) return chosen;
    after = cases.pageInfo.endCursor;
  }
}

/** In quotes, someone else's text cannot steer the terminal. */
function nameOf({ type, key }: Chosen): string {
  return [type, ...key.map((part) => JSON.stringify(part))].join(" ");
}
