import { accepts, asIs, inWorkflow, reports } from "../inline.js";

const whole = (body: string) => `workflow W(flag: Bool) for C owner R { outcome DONE ${body} }`;
const OPEN_END = "missing-end «}» a path through W gets here without ending";
const FOR_EVER = "missing-after «s» `s` could wait for ever";
const MISPLACED_YIELD = "misplaced-statement «yield» `yield` can only end a branch of an `each`";

describe("the flow of a workflow", () => {
  describe("ends every path", () => {
    accepts(whole, [
      'if flag { complete DONE } else if not flag { fail "a" } else { fail "b" }',
      'parallel p join any { branch a { complete DONE } branch b { fail "b" } after 1h { fail "c" } }',
    ]);
    reports(whole, {
      "if flag { complete DONE }": OPEN_END,
      "handoff DONE": OPEN_END,
      'each e = x in [1] join all { complete DONE after 1h { fail "a" } }': OPEN_END,
      'parallel p join all { branch a when flag { complete DONE } after 1h { fail "a" } }':
        OPEN_END,
      "parallel p join all { branch a { complete DONE } after 1h { } }": OPEN_END,
      'complete DONE alert "a" alert "b"':
        "unreachable «alert» no path gets here: each has ended before",
      complete: "missing-outcome «complete» a workflow completes with one of its outcomes",
      "complete DOEN": "unknown-outcome «DOEN» W has no outcome `DOEN`",
      "outcome failed complete DONE": "reserved-name «failed» every workflow already has `failed`",
    });
  });

  describe("declares its timeouts", () => {
    accepts(inWorkflow, [
      'task t = Count() send s = CHAT("a") sleep z = now + 1h',
      "each e = x in [1] join all { parallel p join all { branch a { wait s = Go } } after 1h { } }",
    ]);
    reports(inWorkflow, {
      "wait s = Go { remind 1h { } }": FOR_EVER,
      "review s = 1": FOR_EVER,
      "task s = Ask()": FOR_EVER,
      'send s = CHAT("a") { await }': FOR_EVER,
      "each s = x in [1] join all { }": FOR_EVER,
      "parallel s join all { branch a { } }": FOR_EVER,
      "wait w = Go { after 1h { wait s = Go } }": FOR_EVER,
      "wait s = Go { after 5 { } }": "type-mismatch «5» expected Duration or Instant, found Int",
      "task s = Count() { remind every now { } }":
        "invalid-clause «now» `remind every` takes a duration above zero",
    });
  });

  describe("has statements and clauses in their places", () => {
    accepts(inWorkflow, [
      "each e = x in [1] join all { wait w = Go { after 1m { yield 0 } } yield 1 after 1h { } }",
      'task t = Count() { attach Go where it.amount > 1, thread "t", attempts 2 timeout 5s idempotency case.no }',
      'send s = CHAT("a") { await after 1h { } on failure { alert errorCode ?? error } }',
      'set case.boxes += { no: "a" } set case.boxes += [{ no: "b" }] set case.boxes += case.boxes',
    ]);
    reports(inWorkflow, {
      "if flag { yield 1 }": MISPLACED_YIELD,
      "each e = x in [1] join all { task t = Count() { remind 1m { yield 1 } } after 1h { } }":
        MISPLACED_YIELD,
      "each e = x in [1] join all { parallel p join all { branch a when flag { yield 1 } } after 1h { } }":
        MISPLACED_YIELD,
      'each e = x in [1] join all { if flag { yield 1 } yield "a" after 1h { } }':
        'type-mismatch «"a"» the yields of an `each` must be of one type, not Int and Text',
      "start W()": "misplaced-statement «start» `start` cannot be used in a workflow",
      "let a = running(W)": "not-available «running» `running` cannot be used in a workflow",
      "task t = W()": "wrong-kind «W» `W` is a workflow, not a skill",
      "sleep z = 1h { after 1h { } }": "misplaced-clause «after» a `sleep` has no `after` clause",
      "task t = Count() { attempts 1 attempts 2 }":
        "duplicate-clause «attempts» `attempts` is given twice",
      "task t = Count() { attempts 0 }":
        "invalid-clause «0» `attempts` takes a whole number, 1 or more",
      'send s = CHAT("a") { on failure { } }':
        "needs-await «on» without `await` a send goes on at once, so its `on failure` never applies",
      "task t = Count() if flag { sleep t = 1h }":
        "duplicate-name «t» there is already a step called `t`",
      "task flag = Count()": "duplicate-name «flag» there is already a parameter called `flag`",
      "task t = Count() let a = token(t)": "wrong-kind «t» `t` is a task, not a wait",
      "task t = Count() review r = 1 { by other than t after 1h { } }":
        "wrong-kind «t» `t` is a task, not a review or a human task",
      'set case.no = "A"': "invalid-target «case.no» `no` is part of C's key, which never changes",
      "set flag = true": "invalid-target «flag» `set` writes one fact of the case",
      "set case.n += 0.5": "type-mismatch «0.5» expected Int, found Decimal",
    });
  });

  describe("orders its branches", () => {
    reports((branches) => inWorkflow(`parallel p join ${branches} after 1h { } }`), {
      "all { branch a needs b { } branch b needs a { }":
        "needs-cycle «a» these branches wait for each other: a → b → a",
      "all { branch a needs z { }": "unknown-name «z» `p` has no branch `z`",
      "all { branch a { } branch a { }": "duplicate-name «a» there is already a branch called `a`",
      "quorum 2 { branch a { }":
        "invalid-join «join quorum 2» this join needs more branches than the 1 that it has",
      "all limit 0 { branch a { }": "invalid-clause «0» `limit` must be 1 or more",
    });
  });

  reports(asIs, {
    [`case D key no { no: Code } message M for D { no: Code } ${inWorkflow("wait m = M { after 1h { } }")}`]:
      "wrong-case «M» M is for D, not C",
  });
});
