import { GO, scenario } from "./play.js";

const team = (body) => `
  channel PAGER(text: Text)
  role DESK { owner "desk-lead"  alerts to CHAT, PAGER }
  role HEAD { supervises DESK }
  workflow W() for JOB owner DESK on failure hold { outcome DONE  ${body} }
  process P for JOB on failure hold { begin on Go { start W() }  rule stop on Stop { alert "a rule's" } }`;
const LATE = `after 1d { fail "late" }`;
const paged = (text) => `expect sent(PAGER) == [{ text: "${text}" }] and sent(CHAT) == sent(PAGER)`;

describe("a team, in scenarios", () => {
  scenario(
    "leaves an assigned review to its assignee",
    team(`review r = 1 { assign "an"  ${LATE} }  complete DONE`),
    `${GO}  refused CONFLICT approve r by "bao"  approve r  expect reached(W.DONE)`,
  );

  scenario(
    "sends a workflow's alert to each channel, and not a rule's, which has no role",
    team(`alert "look"  complete DONE`),
    `${GO}  publish Stop(id: "J")  expect alerts == 2  ${paged("look")}`,
  );

  scenario(
    "sends the alert that a workflow has failed and holds its process",
    team(`review r = 1 { ${LATE} }  complete DONE`),
    `${GO}  advance 1d  expect P is HELD  expect alerts == 1  ${paged("W failed: late")}`,
  );
});
