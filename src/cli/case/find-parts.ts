import { SetupError } from "../../app/setup-error.js";
import { parseStepName, stepNameOf } from "../../ir/step-names.js";
import { didYouMean } from "../../values/suggest.js";
import type { ApiClient } from "../api-client.js";
import type { OutputOptions } from "../terminal/output.js";

export interface RepairOptions extends OutputOptions {
  reason?: string;
  dryRun?: boolean;
}

interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

interface Instance {
  id: string;
  name: string;
  endedAt: string | null;
}

interface Task {
  id: string;
  step: string;
  branch: string[];
  state: string;
  held: boolean;
  endedAt: string | null;
}

const PAGE = "pageInfo { hasNextPage endCursor }";
const PROCESSES = `query ($type: String!, $key: [String!]!) {
  case(type: $type, key: $key) { processInstances { id name: process endedAt } }
}`;
const WORKFLOWS = `query ($id: ID!, $after: String) { node(id: $id) { ... on ProcessInstance {
  list: workflowInstances(first: 500, after: $after) { nodes { id name: workflow endedAt } ${PAGE} }
} } }`;
const TASKS = `query ($id: ID!, $after: String) { node(id: $id) { ... on WorkflowInstance {
  list: tasks(first: 500, after: $after) { nodes { id step branch state held endedAt } ${PAGE} }
} } }`;

async function liveProcesses(api: ApiClient, type: string, key: string[]): Promise<Instance[]> {
  const answer = await api<{ case: { processInstances: Instance[] } | null }>(
    PROCESSES,
    JSON.stringify({ type, key }),
  );
  if (!answer.case) throw new SetupError(`There is no ${type} ${key.join(" ")}`);
  const live = answer.case.processInstances.filter(({ endedAt }) => endedAt === null);
  if (live.length === 0) throw new SetupError(`${type} ${key.join(" ")} has no live process`);
  return live;
}

async function childrenOf<Item>(api: ApiClient, query: string, { id }: Instance): Promise<Item[]> {
  const items: Item[] = [];
  for (let after: string | undefined; ;) {
    const { node } = await api<{ node: { list: Page<Item> } }>(
      query,
      JSON.stringify({ id, after }),
    );
    items.push(...node.list.nodes);
    if (!node.list.pageInfo.hasNextPage) return items;
    after = node.list.pageInfo.endCursor;
  }
}

/** The id of the case's one live process instance, or of the one with that name. */
export async function findProcess(api: ApiClient, type: string, key: string[], name?: string) {
  const live = await liveProcesses(api, type, key);
  const [found, other] = live.filter((it) => it.name === (name ?? it.name));
  if (found && !other) return found.id;
  throw new SetupError(`Give --process with one of: ${live.map((it) => it.name).join(", ")}`);
}

/** The tasks of the case's live workflows that a step's name fits, oldest first. There is one at least. */
async function findTasks(api: ApiClient, type: string, key: string[], given: string) {
  const tasks: (Task & { workflow: Instance })[] = [];
  for (const process of await liveProcesses(api, type, key)) {
    for (const workflow of await childrenOf<Instance>(api, WORKFLOWS, process)) {
      if (workflow.endedAt !== null) continue;
      for (const task of await childrenOf<Task>(api, TASKS, workflow))
        tasks.push({ ...task, workflow });
    }
  }
  const { name, keys } = parseStepName(given);
  const namesOf = (it: (typeof tasks)[number]) => [it.step, `${it.workflow.name}.${it.step}`];
  const fitting = tasks.filter(
    (it) => namesOf(it).includes(name) && keys.every((part, index) => it.branch[index] === part),
  );
  return { fitting, hint: didYouMean(name, tasks.flatMap(namesOf)) };
}

export async function findOpenTask(api: ApiClient, type: string, key: string[], step: string) {
  const { fitting, hint } = await findTasks(api, type, key, step);
  const [found, other] = fitting.filter(({ held, endedAt }) => held || endedAt === null);
  if (found && !other) return found.id;
  if (found) {
    const example = stepNameOf(`${found.workflow.name}.${found.step}`, found.branch);
    throw new SetupError(`Several steps of that name are open. Name one, as in ${example}`);
  }
  const last = fitting.at(-1);
  throw new SetupError(
    last
      ? `${step} has already ended, as ${last.state} at ${last.endedAt}`
      : `No live workflow of this case has reached ${step}${hint}`,
  );
}

/** The id of the live workflow instance that a step belongs to. */
export async function findWorkflow(api: ApiClient, type: string, key: string[], step: string) {
  const live: Instance[] = [];
  for (const process of await liveProcesses(api, type, key)) {
    const workflows = await childrenOf<Instance>(api, WORKFLOWS, process);
    live.push(...workflows.filter(({ endedAt }) => endedAt === null));
  }
  const named = live.filter(({ name }) => step.startsWith(`${name}.`));
  const [found, other] = named.length > 0 ? named : live;
  if (found && !other) return found.id;
  if (!found) throw new SetupError("The case has no live workflow");
  const ids = live.map(({ name, id }) => `${name} (${id})`).join(", ");
  throw new SetupError(
    named.length > 0
      ? `${found.name} is running several times. Use rewindWorkflow with one id: ${ids}`
      : `Several workflows are live. Name one, as in ${found.name}.${step}`,
  );
}
