import { accepts, inWorkflow, reports } from "../inline.js";

const MAYBE = "may-be-null «maybe» `maybe` may be null here";
const DUE = "may-be-null «case.due» `case.due` may be null here";
const CHAT = "may-be-null «case.chat» `case.chat` may be null here";

describe("narrowing", () => {
  accepts(inWorkflow, [
    "let a = maybe != null and maybe > 1",
    "let a = null == maybe or maybe > 1",
    "let a = if not (maybe == null) then maybe + 1 else 0",
    "if maybe == null or not flag { } else { set case.n = maybe }",
    "if (maybe != null and flag) or (maybe != null and not flag) { set case.n = maybe }",
    'if maybe == null { fail "none" } task t = Count() set case.n = maybe',
    'if flag { if maybe == null { fail "a" } } else { if maybe == null { fail "b" } } set case.n = maybe',
    "let box = case.boxes[0] if box?.seal != null { alert lower(box.seal) }",
    "if case.boxes[0] != null { alert case.boxes[0].no }",
    'if case.due != null { alert "x" handoff DONE wait w = Go { after case.due { } } }',
    "if case.chat != null { send s = CHAT(case.chat) { to case.chat } }",
    "if case.due == null { task t = Count() complete DONE } sleep z = case.due",
    'repeat r up to 2 { task t = Count() } until maybe != null else { fail "no" } set case.n = maybe',
    'review r = 1 { after 1d { fail "late" } } if actor(r) != null { alert actor(r) }',
  ]);

  reports(inWorkflow, {
    "let a = maybe != null or maybe > 1": MAYBE,
    "if maybe != null or flag { set case.n = maybe }": MAYBE,
    "if maybe == null and flag { } else { set case.n = maybe }": MAYBE,
    'if maybe == null { alert "none" } set case.n = maybe': MAYBE,
    'if flag { if maybe == null { fail "a" } } set case.n = maybe': MAYBE,
    "if maybe != null { let maybe = [1][0] set case.n = maybe }": MAYBE,
    "repeat r up to 2 { } until maybe != null set case.n = maybe": MAYBE,
    "if case.due != null { task t = Count() sleep z = case.due }": DUE,
    "if case.due != null { set case.n = 1 sleep z = case.due }": DUE,
    "if case.due != null { compensate sleep z = case.due }": DUE,
    "if case.due != null { if flag { task t = Count() } sleep z = case.due }": DUE,
    "if case.due != null { repeat r up to 2 { sleep z = case.due } until flag }": DUE,
    "if case.due != null { wait w = Go { where now < case.due after 1d { } } }": DUE,
    "if case.chat != null { task t = Count() { remind 1h { alert case.chat } } }": CHAT,
    "if case.chat != null { task t = Count() { undo Count(count([lower(case.chat)])) } }": CHAT,
    "if case.chat != null { each e = x in [1] join all { alert case.chat after 1h { } } }": CHAT,
    'send s = CHAT("a") { to case.chat }': CHAT,
  });

  const inRule = (rule: string) => `process P for C { begin on Go { } ${rule} }`;
  accepts(inRule, ["rule r when case.chat != null { for x in [1] { alert case.chat } }"]);
  reports(inRule, {
    "rule r when case.chat != null { for x in [1] { alert case.chat set case.chat = null } }": CHAT,
  });
});
