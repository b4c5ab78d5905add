import { expect } from "chai";
import fc from "fast-check";
import { hashOf } from "../../src/ir/hash.js";
import { assignVersions } from "../../src/ir/versions.js";
import { programOf, withWorkflow } from "./programs.js";

function raised(before: string, after: string) {
  const { lineage } = assignVersions(programOf(before), {});
  const { versions } = assignVersions(programOf(after), lineage);
  return Object.keys(versions).filter((key) => versions[key] > 1);
}

describe("versions", () => {
  const nested = (n: number, hours: number) =>
    withWorkflow(`
      parallel both join all {
        branch left { if true { task a = Count(n: ${n}) } }
        branch right { task b = Count() }
        after ${hours}h { fail "late" }
      }`);

  it("ignore comments and layout", () => {
    const text = nested(1, 1);
    expect(raised(text, `/// Doc\n${text.replaceAll("\n", " // note\r\n\n")}`)).to.eql([]);
  });

  it("rise for a step and its workflow, and not for the steps around it or the process", () => {
    expect(raised(nested(1, 1), nested(2, 1))).to.eql(["workflow SHIP", "step SHIP.a"]);
    expect(raised(nested(1, 1), nested(1, 2))).to.eql(["workflow SHIP", "step SHIP.both"]);
  });

  it("of a role and of a definition with its name are apart", () => {
    const text = (owner) => `enum OPS { A } role OPS { owner "${owner}" }`;
    expect(raised(text("ann"), text("bo"))).to.eql(["role OPS"]);
  });

  it("never go back or name two different things, through removals and rollbacks", () => {
    const programs = ["A", "B", "C"].map((member) => programOf(`enum E { ${member} }`));
    const deploys = fc.array(fc.constantFrom(...programs, programOf("enum Other { A }")));
    const property = fc.property(deploys, (sequence) => {
      let lineage = {};
      let last = { version: 0, hash: "" };
      for (const program of sequence) {
        const assigned = assignVersions(program, lineage);
        lineage = assigned.lineage;
        const [version, hash] = [assigned.versions["enum E"], hashOf(program)];
        if (version === undefined) continue;
        expect(version).to.equal(hash === last.hash ? last.version : last.version + 1);
        last = { version, hash };
      }
    });
    fc.assert(property, { seed: 6 });
  });
});
