// DBOS at its fastest here: workflows started directly, not through a queue, and plain JSON.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { flows } from "../flows.mjs";
import { work } from "../step.mjs";
import { launchDbos } from "./launch-dbos.mjs";

export async function open({ databaseUrl, defer }) {
  const context = {
    step: (name, input) => DBOS.runStep(async () => work(input), { name }),
    // LISTEN/NOTIFY wakes the workflow; the poll is only a fallback.
    receive: () => DBOS.recv("message", { timeoutSeconds: 3600, pollingIntervalMs: 60_000 }),
  };
  const workflows = {};
  for (const [name, flow] of Object.entries(flows)) {
    workflows[name] = DBOS.registerWorkflow((input) => flow(context, input), { name });
  }

  await launchDbos(databaseUrl);
  defer(() => DBOS.shutdown());

  return {
    async start(flow, id, input) {
      const handle = await DBOS.startWorkflow(workflows[flow], { workflowID: id })(input);
      return {
        result: () => handle.getResult(),
        send: (message) => DBOS.send(id, message, "message"),
        // recv() records its deadline as a step just before it waits.
        isParked: async () => (await DBOS.listWorkflowSteps(id)).length > 0,
      };
    },
  };
}
