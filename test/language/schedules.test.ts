import { scenario } from "./play.js";

const LOGGING = `process P for JOB {
  begin on Ping as m { set case.log += m.ref }
  rule more on Ping as m { set case.log += m.ref }
}`;

describe("schedules in scenarios", () => {
  scenario(
    "fire at each local time on the way, with their planned time",
    `${LOGGING} schedule NIGHTLY "0 2 * * *" in "Asia/Ho_Chi_Minh" as tick {
      publish Ping(id: "J", ref: "\${date(tick, "Asia/Ho_Chi_Minh")}")
    }`,
    `advance 19h  expect case.log == ["2030-01-02"]
     advance 2d  expect case.log == ["2030-01-02", "2030-01-03", "2030-01-04"]`,
  );

  scenario(
    "loop, read calendars and raise alerts",
    `${LOGGING} calendar OFFICE "UTC" { open mon..fri "08:00".."17:00" }
    schedule MORNING "0 9 * * *" in "UTC" catch up as tick {
      let refs = ["a", "b"]
      if isOpen(tick, OFFICE) { for ref in refs { publish Ping(id: "J", ref: ref) } }
      else { alert "closed" }
    }`,
    `advance 7d  expect count(case.log) == 10  expect alerts == 2`,
  );
});
