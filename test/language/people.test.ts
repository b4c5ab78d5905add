import { flow, GO, scenario, STOP } from "./play.js";

const LATE = `after 1d { complete OTHER }`;
const reviewing = (clauses) =>
  flow(`review r = 10 { ${LATE} ${clauses} }
    set case.log += "\${r} \${actor(r)} \${reason(r)}"  send s = CHAT(text: "decided")  complete DONE`);

describe("a review", () => {
  scenario(
    "gives its candidate when it is approved, and tells who did",
    reviewing(""),
    `${GO}  expect r is WAITING_REVIEW  approve r by "an"  expect r is SUCCEEDED  expect case.log == ["10 an "]`,
  );

  scenario(
    "gives the correction",
    reviewing(""),
    `${GO}  correct r with 7 by "an"  expect case.log == ["7 an "]`,
  );

  scenario(
    "fails its workflow when it is rejected and has no block",
    reviewing(""),
    `${GO}  reject r "wrong"  expect r is SUCCEEDED  expect W is FAILED`,
  );

  scenario(
    "runs `on reject`, which knows who and why, and goes on with null",
    reviewing(`on reject { set case.log += "\${actor(r)}: \${reason(r)}" }`),
    `${GO}  reject r "wrong" by "an"  expect case.log == ["an: wrong", " an wrong"]`,
  );

  scenario(
    "needs a reason to be rejected",
    reviewing(""),
    `${GO}  refused BAD_USER_INPUT reject r " "  expect r is WAITING_REVIEW`,
  );

  scenario(
    "validates approvals and corrections alike",
    reviewing(`ensure it <= 5 else "too much"`),
    `${GO}  refused BAD_USER_INPUT approve r  refused BAD_USER_INPUT correct r with 6
     correct r with 5  expect W is COMPLETED`,
  );

  scenario(
    "takes one decision, and a second causes nothing",
    reviewing(""),
    `${GO}  approve r  refused CONFLICT approve r  refused CONFLICT reject r "no"  refused CONFLICT correct r with 1
     expect count(case.log) == 1 and count(sent(CHAT)) == 1`,
  );

  scenario(
    "takes no decision once it has timed out",
    reviewing(""),
    `${GO}  advance 1d  expect r is CANCELLED  refused CONFLICT approve r`,
  );

  scenario(
    "takes no decision once its workflow is cancelled",
    reviewing(""),
    `${GO}  ${STOP}  refused CONFLICT approve r  expect W is CANCELLED`,
  );

  const FOUR_EYES = `skill Enter() -> Int { executor human }
    ${flow(`task entered = Enter() { ${LATE} }
      parallel p join all { branch x { review r = entered { by other than entered } } ${LATE} }
      complete DONE`)}`;

  scenario(
    "keeps whoever did an earlier step from deciding it in any way",
    FOUR_EYES,
    `${GO}  expect entered is WAITING_INPUT  finish entered with 1 by "an"
     refused FORBIDDEN approve r by "an"  refused FORBIDDEN reject r "no" by "an"
     refused FORBIDDEN correct r with 2 by "an"  approve r by "binh"  expect W is COMPLETED`,
  );

  scenario(
    "takes people who are not named for different people",
    FOUR_EYES,
    `${GO}  finish entered with 1  approve r  expect W is COMPLETED`,
  );

  scenario(
    "takes attachments that match while it is open",
    reviewing(`attach Ping where it.ref == "mine"`),
    `${GO}  publish Ping(id: "J", ref: "mine")  expect dispatch.kind == ATTACH
     publish Ping(id: "J", ref: "mine")  expect dispatch.kind == ATTACH
     publish Ping(id: "J", ref: "other")  expect dispatch.kind == IGNORE
     approve r  publish Ping(id: "J", ref: "mine")  expect dispatch.kind == IGNORE`,
  );
});

describe("a human task", () => {
  const counting = (clauses, step = "") => `skill Count() -> Int { executor human ${clauses} }
    message Photo for JOB { id: Code, photo: Evidence }
    ${flow(`task t = Count() { after 9d { complete OTHER } ${step} }  complete DONE`)}`;

  scenario(
    "has no timeout by default, and is finished once",
    counting(`ensure result >= 0 else "negative"`),
    `${GO}  advance 8d  refused BAD_USER_INPUT finish t with -1  expect t is WAITING_INPUT
     finish t with 1  refused CONFLICT finish t with 2`,
  );

  scenario(
    "fails at a timeout that it is given",
    counting("timeout 1h"),
    `${GO}  advance 1h  expect t is FAILED  retry t  expect t is WAITING_INPUT`,
  );

  scenario(
    "gets the evidence that it requires from an attachment",
    counting("evidence required", "attach Photo"),
    `${GO}  refused BAD_USER_INPUT finish t with 1  publish Photo(id: "J", photo: photo("door"))
     finish t with 1  expect W is COMPLETED`,
  );
});
