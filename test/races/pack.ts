/**
 * Each way through a race writes a line of its own in the log. The second edition renames the
 * steps that a migration has to carry, and marks what follows them.
 */
export function racePack(edition: 1 | 2 = 1): string {
  const step = (name: string) => `${name}${edition}`;
  const log = (line: string) => `set case.log += "${line} in edition ${edition}"`;
  return `
enum Kind { TIMED, MOVING, LAST, JUDGED, ALL, ANY }
case RACE key no { no: Code, log: [Text] = [], numbers: [Int] = [], due: Instant? }
message Moved for RACE keep 0s { no: Code, due: Instant }
message Begin for RACE { no: Code, kind: Kind, due: Instant?, gate: Text = "" }
role DESK { owner "desk", reads due, writes log, numbers }
skill Outside(no: Code) -> Int { executor external, timeout 1h }
skill Gated(gate: Text, number: Int) -> Int { executor code }

workflow TIMING(due: Instant) for RACE owner DESK on failure hold {
  outcome DONE
  task ${step("work")} = Outside(no: case.no) { after due { ${log("late")} complete DONE } }
  ${log(`result \${${step("work")}}`)}
  complete DONE
}
workflow MOVING for RACE owner DESK on failure hold {
  outcome DONE
  sleep deadline = case.due ?? now
  ${log("late")}
  complete DONE
}
workflow JUDGING for RACE owner DESK on failure hold {
  outcome DONE
  review ${step("verdict")} = 0 { after 1h { fail "nobody decided" } }
  ${log(`verdict \${${step("verdict")}}`)}
  complete DONE
}
workflow ENDING for RACE owner DESK on failure hold {
  outcome DONE
  task last = Outside(no: case.no)
  ${log("result ${last}")}
  complete DONE
}
${fan("JOINING_ALL", "all")}
${fan("JOINING_ANY", "any")}

process RACING for RACE on failure hold {
  begin on Begin as race {
    if race.kind == TIMED { start TIMING(due: race.due ?? now + 1h) }
    if race.kind == MOVING { set case.due = race.due  start MOVING() }
    if race.kind == LAST { start ENDING() }
    if race.kind == JUDGED { start JUDGING() }
    if race.kind == ALL { start JOINING_ALL(gate: race.gate) }
    if race.kind == ANY { start JOINING_ANY(gate: race.gate) }
  }
  rule move on Moved as moved { set case.due = moved.due }
  rule finish on ENDING.DONE { complete }
}`;
}

export const RENAMES = [
  { from: "TIMING.work1", to: "TIMING.work2" },
  { from: "JUDGING.verdict1", to: "JUDGING.verdict2" },
];

function fan(name: string, policy: string): string {
  return `
workflow ${name}(gate: Text) for RACE owner DESK on failure hold {
  outcome DONE
  each branches = number in range(1, 100) join ${policy} {
    task gated = Gated(gate: gate, number: number)
    yield gated
    after 1h { fail "the gate stayed shut" }
  }
  set case.numbers += branches
  set case.log += "joined"
  complete DONE
}`;
}
