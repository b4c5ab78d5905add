import { ok, strictEqual } from "node:assert";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import type { Unchecked } from "../../test/support/unchecked.js";
import { inDays, loadTariff, tariffCsv, type Tenant, type Uses } from "./tenant.js";

const WIDE = `type: "BOOKING", key: ["WIDE"]`;
const WHY = `reason: "A benchmark"`;

export function apiUses({ client, bookings, reviews, boxes, comments, rates }: Tenant): Uses {
  const ask = async (query: string, variables?: object): Promise<Unchecked> =>
    Object.values(await client.get(query, variables))[0];
  const change = (field: string) => ask(`mutation { ${field} }`);
  async function openTask(step: string) {
    const filter = `caseType: "BOOKING", caseKey: ["WIDE"], step: "${step}", states: WAITING_INPUT`;
    const fields = "id workflowInstance { id }";
    return (await ask(`{ tasks(${filter}, first: 1) { nodes { ${fields} } } }`)).nodes[0];
  }
  const actOnVoyage = (action: string) => async () => {
    const found = `cases(type: "BOOKING", where: { voyageNo: { eq: "V1" } }, first: 500)`;
    const ids = (await ask(`{ ${found} { nodes { id } } }`)).nodes.map(({ id }) => id);
    const results = await ask(
      `mutation ($ids: [ID!]!) { actOnCases(ids: $ids, action: ${action}, ${WHY}) { count } }`,
      { ids },
    );
    strictEqual(results.filter(({ count }) => count === 2).length, Math.min(bookings, 500));
  };
  const tariff = tariffCsv(rates, 1100);
  const tooLong = tariffCsv(DEFAULT_LIMITS.tableRows + 1, 1);

  return {
    async "load a table"() {
      strictEqual((await loadTariff(client, tariff)).data.loadTableFile.rows, rates);
    },
    async "refuse a table with too many rows"() {
      const { errors } = await loadTariff(client, tooLong);
      strictEqual(errors[0].extensions.code, "LIMIT_EXCEEDED");
    },
    async "search a table"() {
      const rows = await ask(
        `{ tableRows(table: "Tariff", search: "L${rates - 1}") { totalCount } }`,
      );
      strictEqual(rows.totalCount, 1);
    },
    async "search cases"() {
      strictEqual((await ask(`{ cases(search: "wide") { nodes { id } } }`)).nodes.length, 1);
    },
    async "count cases by a fact"() {
      const where = `where: { voyageNo: { eq: "V2" } }`;
      strictEqual(
        (await ask(`{ cases(type: "BOOKING", ${where}) { totalCount } }`)).totalCount,
        reviews,
      );
    },
    async "a report"() {
      const period = `from: "${inDays(-1)}", to: "${inDays(1)}"`;
      strictEqual(
        (await ask(`{ durations(workflow: "PAPERS", ${period}) { count } }`))[0].count,
        reviews,
      );
    },
    async "a team's workload"() {
      strictEqual((await ask("{ workload { count } }"))[0].count, reviews);
    },
    async "assign a review"() {
      const [{ id }] = (await ask("{ tasks(kinds: [REVIEW], first: 1) { nodes { id } } }")).nodes;
      strictEqual(
        (await change(`assignTask(id: "${id}", assignee: "bench") { assignee }`)).assignee,
        "bench",
      );
    },
    async "list schedules"() {
      strictEqual((await ask("{ schedules { name } }"))[0].name, "NIGHTLY");
    },
    async "move a voyage"() {
      const payload = `{ voyage: "V1", etd: "${inDays(40)}" }`;
      const input = `{ message: "VoyageMoved", payload: ${payload} }`;
      strictEqual(
        (await change(`publish(input: ${input}) { dispatch { reached } }`)).dispatch.reached,
        bookings,
      );
    },
    async "report up to 100 containers of one booking, in turn"() {
      // The first two are left for the repairs.
      for (let n = 2; n < Math.min(boxes, 102); n++) {
        const event = { equipmentEventTypeCode: "GTIN", eventDateTime: inDays(0) };
        await client.publish("EquipmentEvent", { container: `W${n}`, ...event });
      }
    },
    async waitingFor() {
      const found = await ask(`{ case(${WIDE}) { processInstances { waitingFor { text } } } }`);
      ok(found.processInstances.every(({ waitingFor }) => waitingFor.length > 0));
    },
    async "add a comment"() {
      await change(`addComment(${WIDE}, text: "One more") { text }`);
    },
    async "read comments"() {
      const found = await ask(`{ case(${WIDE}) { comments(first: 50) { nodes { text } } } }`);
      ok(found.comments.nodes.length >= Math.min(comments, 50));
    },
    async "move a timer"() {
      const { id } = await openTask("gated");
      await change(`moveTimer(taskId: "${id}", to: "${inDays(50)}", ${WHY}) { id }`);
    },
    async "skip a step"() {
      const [{ id }, result] = [await openTask("si.got"), `{ bookingNo: "WIDE", kind: "SI" }`];
      const task = await change(`skipStep(taskId: "${id}", result: ${result}, ${WHY}) { state }`);
      strictEqual(task.state, "SUCCEEDED");
    },
    async "try a rewind"() {
      const { id } = (await openTask("gated")).workflowInstance;
      const rewind = `rewindWorkflow(id: "${id}", toStep: "trips", dryRun: true, ${WHY})`;
      strictEqual((await change(`${rewind} { undoes { count } }`)).undoes[0].count, boxes);
    },
    async "erase a text"() {
      const erased = await change(
        `erase(${WIDE}, texts: ["Linh Tran"], ${WHY}) { recordsChanged }`,
      );
      ok(erased.recordsChanged >= comments);
    },
    "pause up to 500 cases": actOnVoyage("PAUSE"),
    "unpause them": actOnVoyage("UNPAUSE"),
    async "approve all reviews"() {
      const { nodes } = await ask(
        "{ reviews(first: 500) { nodes { id expectedVersion: version } } }",
      );
      const results = await ask(
        "mutation ($inputs: [DecideReviewInput!]!) { decideReviews(inputs: $inputs) { error } }",
        { inputs: nodes.map((review) => ({ ...review, decision: "APPROVE" })) },
      );
      strictEqual(results.filter(({ error }) => !error).length, Math.min(reviews, 500));
    },
  };
}
