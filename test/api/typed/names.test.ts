import { expect } from "chai";
import fc from "fast-check";
import { buildSchema, findBreakingChanges, printSchema, validateSchema } from "graphql";
import { Access } from "../../../src/api/access/access.js";
import { coreSchema } from "../../../src/api/schema.js";
import { sightOf } from "../../../src/api/typed/sight.js";
import { camelCase, plural, spell } from "../../../src/api/typed/spelling.js";
import { typedSchema } from "../../../src/api/typed/typed-schema.js";
import { linkSource } from "../../rules/source.js";
import { until } from "../../support/until.js";
import { useApi } from "../support/api.js";
import { fieldsOf, schemaOf, typed } from "./support.js";

const CLASHING = `
enum Event { __hidden, ĐỎ, valueOf }
type Query { constructor: Text?, toString: Int = 1, số: Event = ĐỎ, __typename: Text = "mine" }
type X { a: Int }
type XInput { b: Int }
type Nothing {}
case TASK key id {
  id: Int, version: Text = "v", query: Query?, x: X?, y: XInput?, nothing: Nothing?, copy: RELEASE?
}
case RELEASE key first { first: Code }
message Many for TASK { id: Int, query: Query, x: X?, y: XInput?, nothing: Nothing?, copy: RELEASE? }
process P for TASK on failure hold {
  begin on Many as it {
    set case.query = it.query  set case.x = it.x  set case.y = it.y
    set case.nothing = it.nothing  set case.copy = it.copy
  }
}`;

describe("the typed schema's names", () => {
  const api = useApi();
  let admin;
  before(async () => (admin = typed(api, (await api.tenant(CLASHING)).admin)));

  it("are spelt by rule", () => {
    const cases = ["BOOKING", "AIR_WAYBILL", "AirWaybill", "AWBLeg", "PO", "_X", "LEG_2"];
    expect(cases.map(camelCase).join()).to.equal("booking,airWaybill,airWaybill,awbLeg,po,_x,leg2");
    expect(["box", "query", "day", "leg"].map(plural).join()).to.equal("boxes,queries,days,legs");
    expect(["số", "__a", "_中"].map(spell).join()).to.equal("s_u1ED1,_u005F_a,_u005F_u4E2D");
  });

  it("give way to the core's, and the core's fields of a case give way to its facts", async () => {
    const schema = await schemaOf(admin);
    expect(findBreakingChanges(coreSchema(), schema)).to.deep.equal([]);
    expect(fieldsOf(schema, "Query")).to.include({
      task_: "Task_",
      tasks_: "TaskConnection_!",
      release_: "Release_",
    });
    expect(fieldsOf(schema, "Task_")).to.include({
      id: "SafeInt!",
      id_: "ID!",
      version: "String!",
      version_: "Int!",
      query: "Query_",
      y: "XInput_",
      nothing: "JSON",
      copy: "ReleaseFacts",
    });
    expect(fieldsOf(schema, "ManyInput")).to.include({ x: "XInput", y: "XInputInput" });
  });

  it("all carry values in and out, over both transports", async () => {
    const publish = "mutation ($input: ManyInput!) { publishMany_(input: $input) { duplicate } }";
    const plain = { x: { a: 1 }, y: { b: 2 }, nothing: {}, copy: { first: "R" } };
    await admin.get(publish, { input: { id: 1, query: { s_u1ED1: "_u005F_hidden" }, ...plain } });
    const sent = admin.subscribe(publish, { input: { id: 2, query: { constructor: "c" } } });
    expect(await until(() => sent.items[0] ?? sent.error)).to.deep.equal({ duplicate: false });

    const query = "query { constructor toString s_u1ED1 _u005F_typename }";
    const first = await admin.get(`{ task_(id: 1) {
      id version version_ facts ${query} x { a } y { b } nothing copy { first } } }`);
    expect(first).to.deep.include({ id: 1, version: "v", version_: 1, ...plain });
    const defaults = { toString: 1, _u005F_typename: "mine" };
    expect(first.query).to.eql({ ...defaults, constructor: null, s_u1ED1: "_u005F_hidden" });
    expect(first.facts.query).to.include({ số: "__hidden", __typename: "mine" });
    const second = await admin.get(`{ task_(id: 2) { ${query} } }`);
    expect(second.query).to.eql({ ...defaults, constructor: "c", s_u1ED1: "_u0110_u1ECE" });
  });

  it("make a valid schema that loses nothing, however they clash", () => {
    const stems = "Task TASK task CASE Query Node Many String SafeInt ID X x _ __ 中 _u4E2D 𠀀 id";
    const stem = fc.constantFrom(...stems.split(" "), "version", "constructor");
    const ending = fc.constantFrom("", "", "_", "s", "S", "Input", "Connection", "Edge", "Facts");
    const name = fc.tuple(stem, ending).map((parts) => parts.join(""));
    const names = fc.uniqueArray(name, { minLength: 8, maxLength: 8 });
    const admins = { grants: ["admin"], roles: [], party: null };
    const count = (schema, type) => Object.keys(schema.getType(type).getFields()).length;

    const holds = ([enumeration, record, one, two, three, ...messages], fields) => {
      const body = `{ ${fields.map((it, at) => `${it}: ${at ? `${record}?` : "Code"}`).join()} }`;
      const linked = linkSource(`
        enum ${enumeration} { ${fields.join()} }
        type ${record} { ${fields.map((it) => `${it}: ${enumeration}`).join()} }
        ${[one, two, three].map((it) => `case ${it} key ${fields[0]} ${body}`).join("\n")}
        ${messages.map((it) => `message ${it} for ${one} ${body}`).join("\n")}`);
      const built = typedSchema(linked, [], sightOf(new Access(admins, { linked })));
      const schema = buildSchema(printSchema(built));
      expect(validateSchema(schema)).to.deep.equal([]);
      const added = (root) => count(schema, root) - count(coreSchema(), root);
      expect(["Query", "Mutation", "Subscription"].map(added)).to.deep.equal([6, 3, 3]);
      const { type } = Object.values(schema.getQueryType().getFields()).at(-2);
      expect(count(schema, type.name)).to.equal(count(schema, "Case") + fields.length);
    };
    fc.assert(fc.property(names, names, holds), { seed: 5, numRuns: 40 });
  });
});
