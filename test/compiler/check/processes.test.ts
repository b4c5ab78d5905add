import { expect } from "chai";
import { accepts, asIs, linked, reports } from "../inline.js";

const inProcess = (rules: string) => `
  workflow W(n: Int = 1) for C owner R { outcome A(n: Int) outcome B complete B }
  function late(due: Instant?) -> Bool = due != null and now > due
  process P for C { begin on Go { start W() } ${rules} }`;

describe("processes", () => {
  accepts(inProcess, [
    "rule a on W.A as a when late(case.due) { set case.n = a.n } rule b when times(W.B) > 1 { complete }",
    "rule a on W.failed as f when not running(W) { cancel W cancel f.reason }",
    'rule a at process.startedAt + 1d { for b in case.boxes { publish Go(no: b.no) } fail "late" }',
  ]);

  reports(inProcess, {
    "rule a when late(case.due) { }":
      "when-reads-now «late» a `when` rule may not depend on `now`, which `late` reads",
    "rule a when now > process.startedAt { }":
      "when-reads-now «now» a `when` rule may not depend on `now`",
    "rule a at now + 1h { }":
      "at-reads-now «now» this instant moves with every change, as it depends on `now`",
    "rule a at 1h { }": "type-mismatch «1h» expected Instant?, found Duration",
    "rule a when reached(W.A) { }":
      "unhandled-outcome «P» P mentions some outcomes of W, but not `B`",
    "rule a on W.Z as z { alert z.a }": "unknown-outcome «Z» W has no outcome `Z`",
    "rule a when reached(W) { }": "invalid-argument «reached(W)» `reached` takes one outcome",
    "rule a on Go { } rule a on Go { }": "duplicate-name «a» there is already a rule called `a`",
    "rule a on Go { task t = Count() set case.n = t }":
      "misplaced-statement «task» `task` cannot be used in a rule",
    "rule a on Go { complete B }": "unknown-outcome «B» a process has no outcomes",
    "begin on W.B { }": "invalid-trigger «W» a process begins on a message, not on an outcome",
  });

  reports(asIs, {
    "process P for C { }": "missing-begin «P» nothing begins P",
    "process P for C on failure review { begin on Go { } }":
      "invalid-policy «review» a process's policy is `hold` or `fail`, not `review`",
    "case D key no { no: Code } process P for D { begin on Go { } }":
      "wrong-case «Go» Go is for C, not D",
  });

  it("names its `begin` rules", () => {
    const { rules } = linked(inProcess("begin on Go when false { }")).get("process", "P");
    expect(rules.map(({ name }) => name)).to.deep.equal(["begin Go", "begin Go 2"]);
  });
});

describe("routers", () => {
  const inRouter = (rules: string) => `router X for CHAT as post owner R { ${rules} }`;

  reports(inRouter, {
    "rule a { set case.n = 1 }": "misplaced-statement «set» `set` cannot be used in a router",
    "rule a { alert case.no }": "not-available «case» there is no `case` here, in a router",
    "rule a { } rule b { }": "unreachable «b» no post gets here, since rule `a` has no `when`",
    "} router Y for CHAT as post owner R {": "duplicate-router «CHAT» CHAT already has a router, X",
  });

  it("lowers its rules to a chain of ifs", () => {
    const program = linked(
      inRouter(
        'rule a when post.late { ignore "late" } rule b ask n = Count() { publish Go(post.submissionId, n) }',
      ),
    );
    const [first] = program.get("router", "X").body;
    expect(first.whenTrue[0].kind).to.equal("ignore");
    expect(first.whenFalse.map((node) => node.name ?? node.kind)).to.deep.equal([
      "b.n",
      "n",
      "publish",
    ]);
    expect(first.whenFalse[1].value).to.deep.equal({ op: "name", name: "b.n" });
  });
});
