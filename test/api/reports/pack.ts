export const PACK = `
type Route { port: Text }
case BOOKING key no {
  no: Code
  customer: Text = ""
  margin: Text = ""
  kilos: Int = 0
  route: Route?
  tags: [Text] = []
  deadline: Instant?
}
message Booked for BOOKING {
  no: Code, customer: Text, kilos: Int = 1, margin: Text = "", route: Route?, deadline: Instant?
}
message Transferred for BOOKING { no: Code, customer: Text }
message Confirmed for BOOKING { no: Code }
message Withdrawn for BOOKING { no: Code }
role SHIPPER { owner "shipper", scope BOOKING.customer, reads kilos, deadline }
role DESK { owner "desk", reads kilos, deadline }

decision Band(kilos: Int) -> Int first {
  when < 10  then 1
  when < 100 then 2
  otherwise 3
}
decision Cartons(kilos: Int) -> Int first {
  when < 10 then 1
  otherwise 2
}
skill Weigh(kilos: Int) -> Int { executor code, attempts 1 }

workflow CHECK() for BOOKING owner DESK on failure hold {
  outcome WEIGHED
  outcome DONE
  task weigh = Weigh(kilos: case.kilos)
  handoff WEIGHED
  review checked = Band(case.kilos) {
    due case.deadline
    after 1d { fail "late" }
  }
  complete DONE
}
workflow CONFIRM() for BOOKING owner SHIPPER on failure hold {
  outcome DONE(cartons: Int)
  wait confirmation = Confirmed {
    due case.deadline
    after 1d { fail "late" }
  }
  complete DONE(cartons: Cartons(case.kilos))
}
process SHIPPING for BOOKING on failure hold {
  begin on Booked as it {
    set case.customer = it.customer
    set case.kilos = it.kilos
    set case.margin = it.margin
    set case.route = it.route
    set case.deadline = it.deadline
    start CHECK()
    start CONFIRM()
  }
  rule transfer on Transferred as it { set case.customer = it.customer }
  rule withdraw on Withdrawn { cancel "withdrawn" }
  rule finish when reached(CHECK.DONE) and reached(CONFIRM.DONE) { complete }
}
`;

export const CONFIG = {
  handlers: { Weigh: ({ kilos }) => (kilos < 0 ? Promise.reject(new Error("no scale")) : kilos) },
};

export const DURATIONS = `query ($workflow: String!, $step: String, $from: DateTime, $to: DateTime,
    $groupBy: String) {
  durations(workflow: $workflow, step: $step, from: $from, to: $to, groupBy: $groupBy) {
    group count overdue meanMs p50Ms p95Ms maxMs
  }
}`;

export const REPORT = `query ($of: ReportSubject!, $name: String, $step: String, $groupBy: String,
    $by: [ReportDimension!], $periods: [DateTime!], $from: DateTime) {
  report(of: $of, name: $name, step: $step, groupBy: $groupBy, by: $by, periods: $periods, from: $from) {
    name step outcome version period group count overdue meanMs p50Ms p95Ms maxMs
  }
}`;

export const CASES_BEHIND = `query ($of: ReportSubject!, $name: String, $outcome: String,
    $groupBy: String, $group: JSON, $first: Int, $after: String) {
  reportCases(of: $of, name: $name, outcome: $outcome, groupBy: $groupBy, group: $group,
      first: $first, after: $after) {
    totalCount nodes { key } pageInfo { hasNextPage endCursor }
  }
}`;

/** The figures of `durations`, for some `{ ms, overdue }`. */
export function figuresOf(spans) {
  const times = spans.map(({ ms }) => ms).sort((a, b) => a - b);
  const rank = (share) => times[Math.ceil(share * times.length) - 1];
  return {
    count: times.length,
    overdue: spans.filter(({ overdue }) => overdue).length,
    meanMs: times.reduce((sum, ms) => sum + ms, 0) / times.length,
    p50Ms: rank(0.5),
    p95Ms: rank(0.95),
    maxMs: times.at(-1),
  };
}

/** SQL: each task that has ended, from the events alone. */
export const TASKS_FROM_EVENTS = `
  select case_id, workflow_id, min(data ->> 'step') as step, bool_or(kind = 'TASK_OVERDUE') as overdue,
    (min(at) filter (where data ->> 'state' in ('SUCCEEDED', 'FAILED', 'CANCELLED')) - min(at))::float8 as ms
  from waybill.events where tenant = $1 and kind in ('TASK_CHANGED', 'TASK_OVERDUE') and task_id notnull
  group by case_id, workflow_id, task_id
  having bool_or(data ->> 'state' in ('SUCCEEDED', 'FAILED', 'CANCELLED'))`;
