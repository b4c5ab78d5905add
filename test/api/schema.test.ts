import { readFileSync } from "node:fs";
import { expect } from "chai";
import { buildSchema, findBreakingChanges, findDangerousChanges, validateSchema } from "graphql";
import { coreSchema } from "../../src/api/schema.js";

describe("the schema", () => {
  const promised = buildSchema(readFileSync(new URL("core.graphql", import.meta.url), "utf8"));

  it("is valid", () => {
    expect(validateSchema(coreSchema())).to.deep.equal([]);
  });

  it("breaks no name that clients rely on", () => {
    const changes = findBreakingChanges(promised, coreSchema()).map((it) => it.description);
    expect(changes).to.deep.equal([]);
  });

  it("keeps every default value", () => {
    const changes = findDangerousChanges(promised, coreSchema());
    expect(changes.filter(({ type }) => type === "ARG_DEFAULT_VALUE_CHANGE")).to.deep.equal([]);
  });

  it("gives every connection Relay's edges", () => {
    const types = Object.values(coreSchema().getTypeMap());
    const connections = types.filter(({ name }) => name.endsWith("Connection"));
    expect(connections.length).to.be.at.least(9);
    for (const type of connections) {
      const edge = type.name.replace("Connection", "Edge");
      expect(String(type.getFields().edges.type)).to.equal(`[${edge}!]!`);
      expect(coreSchema().getType(edge).getFields()).to.have.keys("cursor", "node");
    }
  });
});
