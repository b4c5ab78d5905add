import { flow, GO, scenario } from "./play.js";

const OFFICE = `table Off key day { day: Date }
  calendar K "UTC" { open mon..fri "08:00".."16:00"  closed Off }
  flow Await(end: Instant) for JOB { wait w = Ping { after end { return } }  return }
  flow Nap(end: Instant) { sleep z = end  return }
  flow Early(end: Instant) for JOB { call inner = Await(end - 1h)  return }
  flow Race(end: Instant) {
    parallel p join any keep { branch a { }  branch b { sleep long = 9d }  after end { } }
    sleep rest = 9d
    return
  }`;
const END = "addWorkingTime(now, 8h, K)";

describe("a holiday that is loaded while a flow waits", () => {
  const CALLS = {
    "an `after`": [`Await(${END})`, "c.w", "CANCELLED"],
    "a `sleep`": [`Nap(${END})`, "c.z", "SUCCEEDED"],
    "a timer in an inner call": [`Early(${END} + 1h)`, "c.inner.w", "CANCELLED"],
    "the end of kept branches": [`Race(${END})`, "c.long", "CANCELLED"],
  };
  for (const [timer, [call, step, state]] of Object.entries(CALLS)) {
    scenario(
      `puts off ${timer} whose time is an argument`,
      OFFICE + flow(`call c = ${call}  complete DONE`),
      `load Off []  ${GO}  load Off [{ day: "2030-01-01" }]
       advance 39h59m  expect ${step} is WAITING_INPUT
       advance 1m  expect ${step} is ${state}`,
    );
  }

  scenario(
    "does not move a time that a `let` has fixed",
    OFFICE + flow(`let end = ${END}  call c = Nap(end)  complete DONE`),
    `load Off []  ${GO}  load Off [{ day: "2030-01-01" }]  advance 16h  expect c.z is SUCCEEDED`,
  );
});
