import { flow, GO, scenario } from "./play.js";

const sending = (clauses) => flow(`send s = CHAT(text: "hello") { ${clauses} }  complete DONE`);
const AWAITED = `await after 1d { complete OTHER }`;

describe("a send", () => {
  scenario(
    "goes on at once, and its delivery outlives the workflow",
    sending(""),
    `${GO}  expect W is COMPLETED  expect s is SUCCEEDED  expect s is ACCEPTED
     expect sent(CHAT) == [{ text: "hello" }]  deliver s as SENT  expect s is SENT  expect alerts == 0
     refused CONFLICT deliver s as FAILED`,
  );

  scenario(
    "raises an alert if it fails after the flow has gone on",
    sending(""),
    `${GO}  deliver s as FAILED  expect alerts == 1  expect W is COMPLETED`,
  );

  scenario(
    "that is awaited goes on only at SENT",
    sending(AWAITED),
    `${GO}  expect s is WAITING_INPUT  deliver s as SENT  expect reached(W.DONE)`,
  );

  scenario(
    "that is UNKNOWN raises an alert, is not sent again, and waits until it is settled",
    sending(AWAITED),
    `${GO}  deliver s as UNKNOWN  advance 23h  expect s is WAITING_INPUT
     expect alerts == 1 and count(sent(CHAT)) == 1  deliver s as SENT  expect reached(W.DONE) and alerts == 0`,
  );

  scenario(
    "that is awaited and fails follows the policy, with one alert",
    sending(AWAITED),
    `${GO}  deliver s as FAILED  expect W is HELD  expect alerts == 1
     retry s  expect count(sent(CHAT)) == 2  deliver s as SENT  expect reached(W.DONE) and alerts == 0`,
  );

  scenario(
    "raises no alert if a block handles its failure",
    sending(`${AWAITED} on failure { complete OTHER }`),
    `${GO}  deliver s as FAILED  expect reached(W.OTHER) and alerts == 0`,
  );

  scenario(
    "can be settled after its step has timed out, which changes nothing else",
    sending(AWAITED),
    `${GO}  advance 1d  expect s is CANCELLED  deliver s as SENT  expect s is CANCELLED  expect not reached(W.DONE)`,
  );

  scenario(
    "holds on an empty recipient rather than use the default",
    sending(`to ""`),
    `${GO}  expect W is HELD  expect sent(CHAT) == []`,
  );
});
