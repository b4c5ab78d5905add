import { accepts, asIs, inWorkflow, reports } from "../inline.js";

const TOOLS = "tool look() -> Int skill Look() { executor ai tools look } channel ERP()";
const withTools = (body: string) => `${TOOLS}\n${inWorkflow(body)}`;
const NO_TOOL = "role-cannot-use «Look» R may not use `look`, a tool of Look";

describe("a role's capabilities", () => {
  accepts(inWorkflow, ['alert "${case.no} ${case.due} ${case.n}"']);
  accepts(asIs, [
    `role W { owner "a" reads * writes * } workflow W() for C owner W { set case.secret = case.secret fail "a" }`,
  ]);

  reports(withTools, {
    'alert "${case.secret}"': "role-cannot-read «case.secret» R may not read `secret`",
    "set case.due = now": "role-cannot-write «case.due» R may not write `due`",
    "send s = ERP()": "role-cannot-send «ERP» R may not send to ERP",
    "task t = Look()": NO_TOOL,
    "task t = Count() { undo Look() }": NO_TOOL,
    "let all = case": "whole-case «case» `case` cannot be used whole",
  });

  reports(asIs, {
    [`${TOOLS} router X for CHAT as post owner R { rule r ask a = Look() { } }`]: NO_TOOL,
    'role X { } workflow W() for C owner X { fail "a" }':
      "role-needs-owner «X» X owns a workflow, so it needs an accountable person",
    'workflow W() for C owner X { set case.n = case.n fail "a" }':
      "unknown-name «X» there is no role called `X`",
    "role X { reads dew }": "unknown-fact «dew» no case has a fact `dew`",
    "role X { publishes Box }": "wrong-kind «Box» `Box` is a type, not a message",
    "role X { scope C.boxes }":
      "invalid-scope «boxes» `boxes` is [Box], which cannot equal a party",
  });
});
