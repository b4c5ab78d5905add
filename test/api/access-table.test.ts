import { expect } from "chai";
import { getNamedType, isLeafType, isObjectType } from "graphql";
import { coreSchema } from "../../src/api/schema.js";
import { until } from "../support/until.js";
import { CALLERS, FIELDS, OPERATIONS } from "./support/access-table.js";
import { useApi } from "./support/api.js";
import { SECRET } from "./support/pack.js";

const KNOW_THE_SECRET = ["finance", "read", "operate", "admin"];

describe("every field, against each kind of caller", () => {
  const api = useApi();
  const callers = {};
  let home;
  let bookings = 0;

  /** A booking with everything that the table's entries name. */
  async function scene() {
    const { admin } = home;
    const upload = { method: "POST", headers: admin.headers, body: "photo" };
    const photo = (await (await fetch(`${api.url}/evidence`, upload)).json()).id;
    const booking = await home.book(`B${++bookings}`, { photos: [photo] });
    const claims = await admin.get(
      `mutation { claimTasks(skills: "Weigh", limit: 500) { leaseToken taskId } }`,
    );
    const alerts = await admin.get("{ alerts { nodes { id role } } }");
    const { id: keyId } = await admin.get(`mutation { createKey(subject: "spare") { id } }`);
    const { version } = await admin.get(
      `{ case(type: "BOOKING", key: "${booking.no}") { version } }`,
    );
    return {
      ...booking,
      version,
      keyId,
      home,
      lease: claims.find(({ taskId }) => taskId === booking.tasks.weigh.id).leaseToken,
      alert: alerts.nodes.find(({ role }) => role === "DESK").id,
    };
  }

  before(async () => {
    home = await api.tenant();
    for (const [name, rights] of Object.entries(CALLERS)) {
      if (name === "none") callers[name] = api.as(undefined);
      else if (name === "stranger") callers[name] = (await api.tenant()).admin;
      else callers[name] = await home.caller({ subject: name, ...rights });
    }
  });

  it("has an entry for each", () => {
    const objects = Object.values(coreSchema().getTypeMap()).filter(
      (type) => isObjectType(type) && !type.name.startsWith("__"),
    );
    const served = objects.flatMap((type) =>
      Object.keys(type.getFields()).map((field) => `${type.name}.${field}`),
    );
    const entered = Object.entries(FIELDS).flatMap(([type, { fields, only = {} }]) =>
      [...fields.split(/\s+/), ...Object.keys(only)].map((field) => `${type}.${field}`),
    );
    expect([...Object.keys(OPERATIONS), ...entered].sort()).to.deep.equal(served.sort());
  });

  for (const [name, entry] of Object.entries(OPERATIONS)) {
    it(name, async () => {
      const expected = {};
      const outcomes = {};
      let here;
      for (const [who, caller] of Object.entries(callers)) {
        if (!here) {
          here = await scene();
          await entry.prepare?.(here);
        }
        const { ok, hidden = [], ...others } = entry;
        const special = Object.keys(others).find(
          (code) => /^[A-Z]/.test(code) && others[code].includes(who),
        );
        expected[who] = ok.includes(who)
          ? "ok"
          : hidden.includes(who)
            ? "hidden"
            : (special ?? "FORBIDDEN");
        outcomes[who] = name.startsWith("Subscription")
          ? await streamOutcome(caller, entry.ask(here), expected[who])
          : outcomeOf(await caller.ask(entry.ask(here)));
        if (name.startsWith("Mutation") && outcomes[who] === "ok") here = undefined;
      }
      expect(outcomes).to.deep.equal({ ...expected, none: "UNAUTHENTICATED" });
    });
  }

  it("Query.cases, by a filter, a search and an order, with its count", async () => {
    const { no, id } = await scene();
    const ask = (caller, args) =>
      caller.ask(`{ cases(type: "BOOKING", ${args}) { totalCount nodes { id } } }`);
    await until(async () => outcomeOf(await ask(home.admin, `search: "${no}"`)) === "ok");
    const { ok, hidden } = OPERATIONS["Query.cases"];
    for (const [who, caller] of Object.entries(callers)) {
      const refusal = who === "none" ? "UNAUTHENTICATED" : "FORBIDDEN";
      const usual = ok.includes(who) ? "ok" : hidden.includes(who) ? "hidden" : refusal;
      const unread = (outcome) =>
        usual === refusal || KNOW_THE_SECRET.includes(who) ? usual : outcome;
      const expected = {
        [`search: "${no}"`]: usual,
        [`where: { no: { eq: "${no}" } }, orderBy: "no", states: [RUNNING, HELD]`]:
          who === "partyless" ? "BAD_USER_INPUT" : usual,
        [`search: "${no} ${SECRET}"`]: unread("hidden"),
        [`where: { margin: { eq: "${SECRET}" } }`]: unread("BAD_USER_INPUT"),
        [`where: { not: { margin: { lt: "a" } } }`]: unread("BAD_USER_INPUT"),
        [`orderBy: "margin"`]: unread("BAD_USER_INPUT"),
      };
      for (const [args, outcome] of Object.entries(expected)) {
        const answer = await ask(caller, args);
        // The other tenant has cases of its own.
        if (who === "stranger") expect(answer.data.cases.nodes, args).not.to.deep.include({ id });
        else expect(outcomeOf(answer), `${who}: ${args}`).to.equal(outcome);
      }
    }
  });

  describe("within an object", () => {
    let here;
    before(async () => {
      here = await scene();
      await home.admin.publish("Paid", { no: here.no });
    });

    for (const [name, { ask, ok, only = {} }] of Object.entries(FIELDS)) {
      if (!ask) continue;
      it(name, async () => {
        const selection = Object.values(coreSchema().getType(name).getFields())
          .map(({ name, type }) =>
            isLeafType(getNamedType(type)) ? name : `${name} { __typename }`,
          )
          .join(" ");
        for (const [who, caller] of Object.entries(callers)) {
          const answer = await caller.ask(ask(here, `... on ${name} { __typename ${selection} }`));
          const object = findType(answer.data, name);
          expect(object !== undefined, `${who} sees it: ${JSON.stringify(answer)}`).to.equal(
            ok.includes(who),
          );
          if (!KNOW_THE_SECRET.includes(who))
            expect(JSON.stringify(answer), who).not.to.include(SECRET);
          if (!object) continue;
          expect(answer.errors, who).to.equal(undefined);
          for (const [field, seers] of Object.entries(only)) {
            expect(object[field] !== null, `${who} sees ${field}`).to.equal(seers.includes(who));
          }
        }
      });
    }
  });
});

function outcomeOf({ data, errors }) {
  const code = errors?.[0].extensions.code;
  if (code) return code === "NOT_FOUND" ? "hidden" : code;
  const [value] = Object.values(data);
  const isNothing =
    !value || value.length === 0 || (value.nodes?.length === 0 && !value.totalCount);
  return isNothing ? "hidden" : "ok";
}

/** That a hidden stream stays silent while things happen is shown in the tests of subscriptions. */
async function streamOutcome(caller, query, expected) {
  const stream = caller.subscribe(query);
  await stream.ready;
  if (expected === "ok") await until(() => stream.items.length > 0 || stream.error);
  else await caller.subscribe("{ me { subject } }").ready;
  stream.stop();
  if (stream.error) return stream.error.closed === 4403 ? "UNAUTHENTICATED" : stream.error.code;
  return stream.items.length > 0 ? "ok" : "hidden";
}

function findType(value, name) {
  if (typeof value !== "object" || value === null) return undefined;
  if (value.__typename === name) return value;
  return Object.values(value)
    .map((inner) => findType(inner, name))
    .find(Boolean);
}
