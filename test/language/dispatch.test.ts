import { flow, GO, scenario, STOP } from "./play.js";

const LATE = `after 9d { complete OTHER }`;
const ping = (ref = "") => `publish Ping(id: "J", ref: "${ref}")`;
const both = (first, second = first, more = "") =>
  `${more} ${flow(`parallel p join all { branch x { wait a = ${first} } branch y { wait b = ${second} } ${LATE} }
    complete DONE`)}`;
const NEWS = `message News for JOB keep 1h broadcast { id: Code }`;

describe("a message", () => {
  scenario(
    "goes to the one wait whose `where` it matches",
    both(`Ping { where it.ref == "a" }`, `Ping { where it.n > case.n }`),
    `${GO}  ${ping("c")}  expect dispatch.reason == NO_MATCH
     publish Ping(id: "J", n: 1)  expect dispatch.kind == ATTACH and dispatch.reason == null
     expect a is WAITING_INPUT  expect b is SUCCEEDED`,
  );

  scenario(
    "is matched against the facts as they are when it comes",
    flow(`wait w = Ping { where it.n == case.n  ${LATE} } complete DONE`),
    `${GO}  publish Change(id: "J", n: 5)  publish Ping(id: "J", n: 5)  expect w is SUCCEEDED`,
  );

  scenario(
    "finds its case, and its wait, however a code is typed",
    `message Seal for JOB { id: Code, seal: Code }
     ${flow(`let typed = "ab 1"  wait w = Seal { where it.seal == typed  ${LATE} } complete DONE`)}`,
    `publish Go(id: "bk 1")  publish Seal(id: "BK1", seal: "A B1")  expect w is SUCCEEDED  expect case.id == "BK1"`,
  );

  scenario(
    "goes to the wait on its thread",
    both(`Ping { thread "a" }`, `Ping { thread "b" }`),
    `${GO}  ${ping()}  expect dispatch.kind == IGNORE  ${ping()} thread "b"
     expect a is WAITING_INPUT  expect b is SUCCEEDED`,
  );

  scenario(
    "goes to the wait whose token it has, and to no other once that has ended",
    both("Ping"),
    `${GO}  ${ping()} for b  expect b is SUCCEEDED  ${ping()} for b  expect a is WAITING_INPUT`,
  );

  scenario(
    "that matches several waits is AMBIGUOUS, raises an alert and goes no further",
    both("Ping").replace("rule stop", `rule seen on Ping { set case.n = 1 } rule stop`),
    `${GO}  ${ping()}  expect dispatch.kind == IGNORE and dispatch.reason == AMBIGUOUS
     expect alerts == 1 and case.n == 0  ${ping()} for a  expect b is WAITING_INPUT`,
  );

  scenario(
    "that is broadcast goes to them all",
    both("News", "News", NEWS),
    `${GO}  publish News(id: "J")  expect dispatch.kind == ATTACH  expect W is COMPLETED`,
  );

  scenario(
    "is ASSIGN if a rule fires, even after a wait took it",
    flow(`wait w = Change { ${LATE} } complete DONE`),
    `${GO}  publish Change(id: "J", n: 3)  expect dispatch.kind == ASSIGN and case.n == 3  expect w is SUCCEEDED`,
  );

  scenario(
    "is offered to every process",
    `process P for JOB on failure hold { begin on Go { } rule seen on Ping { set case.n += 1 } }
     process Q for JOB on failure hold { begin on Ping { set case.n += 10 } }`,
    `${GO}  ${ping()}  expect case.n == 11  ${ping()}  expect case.n == 12 and dispatch.kind == ASSIGN`,
  );

  scenario(
    "that is repeated changes nothing and gets the first answer, even after its process has ended",
    `process P for JOB on failure hold { begin on Go { set case.n += 1 } rule stop on Stop { complete } }`,
    `${GO} id "m1"  ${GO} id "m1"  expect dispatch.kind == ASSIGN  ${STOP}  ${GO} id "m1"
     expect dispatch.kind == ASSIGN and case.n == 1  expect P is COMPLETED
     publish Go(id: "OTHER") id "m1"  expect P is RUNNING`,
  );

  scenario(
    "with other content under a known id is a CONFLICT",
    flow("complete DONE"),
    `${ping("a")} id "m1"  refused CONFLICT ${ping("b")} id "m1"  refused CONFLICT ${GO} id "m1"`,
  );

  scenario(
    "that breaks its own rule is refused",
    `message Paid for JOB { id: Code, amount: Decimal  ensure amount > 0 else "positive" }`,
    `refused BAD_USER_INPUT publish Paid(id: "J", amount: 0)  refused BAD_USER_INPUT publish Paid(id: " ", amount: 1)`,
  );

  scenario(
    "that a rule publishes reaches another case once, in order",
    `process P for JOB on failure hold {
       begin on Go { for ref in ["1", "2", "3"] { publish Ping(id: "OTHER", ref: ref) }  complete }
     }
     process Q for JOB on failure hold {
       begin on Ping as p { set case.log += p.ref } rule more on Ping as p { set case.log += p.ref }
     }`,
    `${GO}  expect case.log == []  use JOB("other")  expect case.log == ["1", "2", "3"]`,
  );
});

describe("a message that no wait took", () => {
  const TWICE = flow(`sleep z = 1h  wait a = Ping { ${LATE} }  set case.log += a.ref
    wait b = Ping { ${LATE} }  set case.log += b.ref  complete DONE`);

  scenario(
    "goes to the waits that open later, oldest first and once each",
    TWICE,
    `${ping("1")}  ${GO}  ${ping("2")}  ${ping("3")}  advance 1h  expect case.log == ["1", "2"]`,
  );

  scenario(
    "gains a decision when it is taken, while a repeat still gets the first",
    TWICE,
    `${GO}  ${ping()} id "m1"  expect dispatch.kind == IGNORE  advance 1h  expect dispatch.kind == ATTACH
     ${ping()} id "m1"  expect dispatch.kind == IGNORE  expect b is WAITING_INPUT`,
  );

  scenario(
    "is kept for 24 hours by default",
    TWICE,
    `${ping("old")}  advance 2m  ${ping("new")}  advance 23h - 1m  ${GO}  advance 1h  expect case.log == ["new"]`,
  );

  scenario(
    "waits for the wait whose token it has",
    TWICE,
    `${GO}  ${ping("for b")} for b  advance 1h  expect a is WAITING_INPUT
     ${ping("any")}  expect case.log == ["any", "for b"]`,
  );

  scenario(
    "goes to one of two waits that open together",
    both("Ping"),
    `${ping()}  ${GO}  expect a is SUCCEEDED  expect b is WAITING_INPUT  expect alerts == 0`,
  );

  scenario(
    "goes to both if it is broadcast",
    both("News", "News", NEWS),
    `publish News(id: "J")  ${GO}  expect W is COMPLETED`,
  );

  scenario(
    "is not kept if it was AMBIGUOUS",
    flow(`parallel p join all { branch x { wait a = Ping } branch y { wait b = Ping } after 1h { } }
      wait c = Ping { ${LATE} } complete DONE`),
    `${GO}  ${ping()}  advance 1h  expect c is WAITING_INPUT`,
  );

  scenario(
    "is kept though it fired a rule, but not for the workflow that it started",
    `workflow W() for JOB owner OPS on failure hold {
       outcome DONE  wait w = Ping { after 9d { fail "late" } }  set case.log += w.ref  complete DONE
     }
     process P for JOB on failure hold { begin on Ping { start W() } rule again on Go { start W() } }`,
    `${ping("first")}  expect w is WAITING_INPUT  ${GO}  expect case.log == ["first"] and running(W)`,
  );

  scenario(
    "goes to an attachment that opens",
    flow(`review r = 1 { attach Ping  ${LATE} }  wait w = Ping { ${LATE} } complete DONE`),
    `${ping()}  ${ping()}  ${GO}  approve r  expect w is WAITING_INPUT`,
  );

  const LISTENER = `process P for JOB on failure hold {
    begin on Go { set case.log += "begun" } rule seen on Ping as p { set case.log += p.ref } rule stop on Stop { complete }
  }`;

  scenario(
    "fires the rules of a process that begins for the first time, oldest first",
    LISTENER,
    `${ping("1")}  ${ping("2")}  ${GO}  expect case.log == ["begun", "1", "2"]`,
  );

  scenario(
    "does not fire those of a later instance",
    LISTENER,
    `${GO}  ${STOP}  ${ping("1")}  ${GO}  expect case.log == ["begun", "begun"]`,
  );

  scenario(
    "does not fire them if it has fired a rule",
    `${LISTENER} process Q for JOB on failure hold { begin on Ping { } }`,
    `${ping("1")}  ${GO}  expect case.log == ["begun"]`,
  );

  scenario(
    "never begins a process later",
    LISTENER,
    `${GO}  ${GO}  ${STOP}  expect P is COMPLETED  expect case.log == ["begun"]`,
  );
});
