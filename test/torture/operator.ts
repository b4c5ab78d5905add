import { setTimeout as sleep } from "node:timers/promises";
import type { Rig } from "./rig.js";

const STANDING = `query ($no: String!) { case(type: "JOB", key: [$no]) { processInstances {
  id state paused
  workflowInstances { nodes { id tasks { nodes { id step endedAt } } } }
} } }`;

const mutation = (field, rest) =>
  `mutation { ${field}(${rest}, reason: "torture") { __typename } }`;

/**
 * Takes a REPAIR job to its end: pauses it, rewinds it, unpauses it, moves its sleep and skips its
 * wait. Any answer may be lost, so each action follows from how the job then stands.
 */
export async function repair({ client, signal }: Rig, no: string, outcomeOf): Promise<void> {
  for (; !signal.aborted; await sleep(100)) {
    const answer = await client.ask(STANDING, { no });
    if (outcomeOf(answer) !== "accepted") continue;
    const [process] = answer.value.processInstances;
    if (process.state === "COMPLETED") return;
    const action = nextAction(no, process);
    if (action) outcomeOf(await client.ask(action), "CONFLICT");
  }
}

function nextAction(no, { id, paused, workflowInstances }) {
  const [{ id: workflowId, tasks }] = workflowInstances.nodes;
  const open = tasks.nodes.find(({ endedAt }) => endedAt === null);
  const isRewound = tasks.nodes.some(({ step, endedAt }) => step === "long" && endedAt !== null);
  const instance = `kind: PROCESS_INSTANCE, target: "${id}"`;
  if (open?.step === "long" && !isRewound) {
    if (!paused) return mutation("pause", instance);
    return mutation("rewindWorkflow", `id: "${workflowId}", toStep: "prepared"`);
  }
  if (paused) return mutation("unpause", instance);
  const task = `taskId: "${open?.id}"`;
  if (open?.step === "long") return mutation("moveTimer", `${task}, to: "${new Date().toJSON()}"`);
  return (
    open?.step === "paper" && mutation("skipStep", `${task}, result: { no: "${no}", number: 7 }`)
  );
}
