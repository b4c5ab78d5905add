import { expect } from "chai";
import { accepts, bodyOf, inWorkflow, reports } from "../inline.js";

const MAY_LACK = "may-be-null «t» `t` may be null here";
const thenUse = (steps: string) => inWorkflow(`${steps} set case.n = t`);
const parallel = (join: string, branches: string) =>
  `parallel p join ${join} { ${branches} after 1h { fail "late" } }`;
const A = "branch a { task t = Count() }";

describe("a step's result", () => {
  accepts(thenUse, [
    'task t = Count() { after 1h { fail "late" } remind 1m { } on failure { complete DONE } }',
    "task t = Count() { undo Count(t) on failure review }",
    'if flag { task t = Count() } else { fail "no" }',
    "repeat r up to 3 { task t = Count() } until t > 1",
    parallel("all", `${A} branch b when flag { }`),
    parallel("all keep", `${A} branch b { }`),
    parallel("quorum 2", `${A} branch b { }`),
    parallel("any", `${A} branch b { fail "never" }`),
    parallel("all", `branch c needs b { set case.n = t } branch b needs a when t > 1 { } ${A}`),
  ]);

  reports(thenUse, {
    "if flag { task t = Count() }": MAY_LACK,
    "task t = Count() { after 1h { } }": MAY_LACK,
    "task t = Count() { on failure { alert error } }": MAY_LACK,
    'review t = 1 { after 1h { fail "late" } on reject { } }': MAY_LACK,
    "wait w = Go { after 1h { task t = Count() } }": MAY_LACK,
    [parallel("any", `${A} branch b { }`)]: MAY_LACK,
    [parallel("quorum 2 keep", `${A} branch b { } branch c { }`)]: MAY_LACK,
    [parallel("all", "branch a when flag { task t = Count() }")]: MAY_LACK,
    [`parallel p join all { ${A} after 1h { } }`]: MAY_LACK,
    "each e = x in [1] join all { task t = Count() after 1h { } }":
      "step-out-of-sight «t» `t` is visible only inside `each e`",
    "task u = Count() { remind 1h { task t = Count() } }":
      "step-out-of-sight «t» `t` does not come before this",
    [parallel("all", `${A} branch b { set case.n = t }`)]:
      "step-out-of-sight «t» `t` does not come before this",
    "task t = Count(t)": "step-out-of-sight «t» `t` has no result yet, here in its own step",
    "if flag { let t = 1 }": "unknown-name «t» there is no value called `t`",
  });

  it("has the type that the kernel gives it", () => {
    const body = bodyOf(`
      send s = CHAT("a") sleep z = 1h repeat r up to 1 { } until flag ${parallel("all", "branch a { }")}
      each e = x in [1] join all { if flag { yield null } if x > 1 { yield 1 } yield 0.5 after 1h { } }`);
    expect(body.slice(0, 2).map(({ type }) => type.kind)).to.deep.equal(["struct", "Instant"]);
    expect(body[3].type).to.deep.equal({ kind: "list", item: { kind: "Text" } });
    expect(body[4].type.item).to.deep.equal({ kind: "optional", inner: { kind: "Decimal" } });
    expect(body[4].over.body[1].whenTrue[0].value).to.deep.equal({ op: "literal", value: "1" });
  });
});
