import { graphql } from "../../test/support/cli.js";
import { percentile } from "./percentile.js";

const ROUNDS = 100;
const TASKS = "{ nodes { id step state input result } }";
const INSTANCES = "{ nodes { id state case { key } } }";
const CASES = "{ nodes { key facts } }";

/** What is rare here is also oldest, which is the worst case for a list that begins at the newest. */
export async function timeReads(server, partner, count: number) {
  const anyCase = () => `C${1 + Math.floor(Math.random() * count)}`;
  const midday = new Date(Date.now() + 12 * 3_600_000).toISOString();
  const reads = {
    "a case with its instances and tasks": () => `case(type: "BOOKING", key: "${anyCase()}") {
      facts processInstances { state workflowInstances { nodes { state tasks ${TASKS} } } } }`,
    "cases of a type": () => `cases(type: "BOOKING") ${CASES}`,
    "cases with a fact (1 in 1,000)": () => `cases(facts: { customer: "customer7" }) ${CASES}`,
    "cases with a fact (one)": () => `cases(facts: { no: "${anyCase()}" }) ${CASES}`,
    "cases with a fact (all)": () => `cases(facts: { price: 2 }) ${CASES}`,
    "instances of a rare process": () => `processInstances(process: "TRACKING") ${INSTANCES}`,
    "instances in two states": () => `processInstances(states: [RUNNING, COMPLETED]) ${INSTANCES}`,
    "instances of a release (none)": () => `processInstances(releaseNumber: 2) ${INSTANCES}`,
    "instances started before": () => `processInstances(startedBefore: "${midday}") ${INSTANCES}`,
    "running instances started before": () =>
      `processInstances(states: RUNNING, startedBefore: "${midday}") ${INSTANCES}`,
    "tasks of a common role": () => `tasks(role: "DESK") ${TASKS}`,
    "tasks of a rare kind": () => `tasks(kinds: [REVIEW, HUMAN]) ${TASKS}`,
    "tasks of a step, not held": () => `tasks(step: "checked", held: false) ${TASKS}`,
    "tasks of a rare role and a type": () => `tasks(role: "AUDIT", caseType: "BOOKING") ${TASKS}`,
    "tasks of a type (none)": () => `tasks(caseType: "OTHER") ${TASKS}`,
    "tasks of a case": () => `tasks(caseKey: "${anyCase()}") ${TASKS}`,
    "held tasks (none)": () => `tasks(held: true) ${TASKS}`,
    "open reviews": () => "reviews { nodes { id candidate } }",
    "ignored dispatches (none)": () => "dispatches(kinds: IGNORE) { nodes { id payload } }",
    dispatches: () => "dispatches { nodes { id payload } }",
    "a partner's cases": () => `cases ${CASES}`,
    "a partner's instances": () => `processInstances ${INSTANCES}`,
    "a partner's running instances": () => `processInstances(states: RUNNING) ${INSTANCES}`,
    "a partner's tasks (none)": () => `tasks ${TASKS}`,
  };
  const rows = [];
  for (const [read, selection] of Object.entries(reads)) {
    const caller = read.startsWith("a partner") ? partner : server;
    const times = [];
    for (let round = -10; round < ROUNDS; round++) {
      const began = performance.now();
      await graphql(caller, `{ ${selection()} }`);
      if (round >= 0) times.push(performance.now() - began);
    }
    rows.push({ read, "median ms": percentile(times, 50), "p99 ms": percentile(times, 99) });
  }
  return rows;
}
