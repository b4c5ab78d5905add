import { dice } from "./dice.js";

const DECLARATIONS = `
  const SHIFT: Duration = 30m
  calendar K "Europe/Berlin" {
    open mon..sun "00:00".."03:00", "04:00".."09:30", "12:00".."23:00"
    open "2030-01-02" "01:00".."20:00"
    closed "2030-01-02".."2030-01-03"
  }
  case C key k { k: Text  n: Int = 0  due: Instant? }
  message Go for C { k: Text }
  message Poke for C { k: Text, ref: Int }
  message Ping for C keep 2h { k: Text, ref: Int }
  message All for C broadcast { k: Text, ref: Int }
  message Note for C { k: Text, ref: Int }
  channel OUT(n: Int) { title "Out" }
  role R { owner "lead"  reads *  writes n  channels OUT }
  skill Do(n: Int) -> Int { executor external  attempts 2 backoff 10m  timeout 2h }
  skill Undo(n: Int) { executor external  attempts 1  timeout 2h }
  skill Ask(n: Int) -> Int { executor human }
`;

/**
 * A well-typed program that uses every kind of statement. `prefix` changes only the names of its
 * workflows, steps, `let`s, branches and rules; `edit` seeds changes to its statements and timers.
 * With `inFlow`, each workflow's body is in a flow, which the workflow calls as `all`.
 */
export function randomProgram(seed, { prefix = "a", edit = 0, inFlow = false } = {}) {
  const random = dice(seed);
  const editor = dice(edit);
  const edits = (percent) => edit !== 0 && editor.chance(percent);
  const renames = [];
  let count = 0;
  let inserted = 0;
  let workflow;
  const flows = [];

  function name(stem) {
    const made = `${stem}${++count}`;
    const owner = workflow;
    renames.push((from, to) => ({
      from: `${from}${owner}.${from}${made}`,
      to: `${to}${owner}.${to}${made}`,
    }));
    return prefix + made;
  }

  const int = (scope) =>
    random.chance(25) ? random.pick(["case.n", "1", "2"]) : random.pick(scope.ints);
  const condition = (scope) => `${int(scope)} % 2 == ${random.below(2)}`;
  const duration = () => `${random.pick([1, 2, 3, 5]) * (edits(30) ? 2 : 1)}h`;
  /** Some follow facts, which move them ahead and into the past. */
  const changing = (scope) => (scope.inCall ? "x" : "case.n");
  const time = (scope, fixed = duration()) =>
    random.pick([
      fixed,
      random.pick([fixed, `${fixed} of K`, `addWorkingTime(case.due ?? now, ${fixed}, K)`]),
      `${fixed} * (${changing(scope)} % 3 + 1)${random.pick(["", " + SHIFT of K"])}`,
      `(case.due ?? now) + ${fixed}`,
    ]);
  const deeper = (scope, change = {}) => ({
    ...scope,
    ints: [...scope.ints],
    depth: scope.depth + 1,
    ...change,
  });

  const done = (scope) =>
    scope.returns ? `return ${int(scope)}` : `complete DONE(n: ${int(scope)})`;

  /** A new flow, or one that is there already and is no larger than a new one could be. */
  function flowFor({ depth }) {
    const known = flows.filter((flow) => flow.depth >= depth);
    if (known.length > 0 && random.chance(40)) return random.pick(known).stem;
    const [caller, stem] = [workflow, `flow${++count}`];
    workflow = stem;
    const scope = {
      ints: ["x", "y"],
      depth: depth + 1,
      yields: false,
      returns: true,
      inCall: true,
    };
    const body = Array.from({ length: 1 + random.below(2) }, () => statement(scope)).join("\n");
    const text = `flow ${prefix}${stem}(x: Int, y: Int) for C -> Int { ${body} ${done(scope)} }`;
    flows.push({ stem, depth, text });
    workflow = caller;
    return stem;
  }

  function ending(scope) {
    return random.weighted([
      [3, () => `fail "failed at ${count}"`],
      [2, () => done(scope)],
      [scope.yields ? 3 : 0, () => `yield ${int(scope)}`],
    ])();
  }

  function block(scope, { most = 2, ends = 25 } = {}) {
    const length = scope.depth > 3 ? 0 : random.below(most + 1);
    const statements = Array.from({ length }, () => statement(scope));
    return `{ ${statements.join("\n")} ${random.chance(ends) ? ending(scope) : ""} }`;
  }

  function guards(scope, { needsAfter = false, fails = true } = {}) {
    const clauses = [];
    if (random.chance(20)) {
      const reminder = block(deeper(scope, { yields: false, depth: 3 }), { ends: 10 });
      const every = `every ${duration()} * (${random.pick(["0", "case.n % 2"])} + 1)${random.pick(["", " of K"])}`;
      clauses.push(`remind ${random.pick([time(scope), every, "case.due - 1h"])} ${reminder}`);
    }
    if (random.chance(20)) clauses.push(`due ${random.pick([time(scope), "case.due"])}`);
    if (edits(15)) clauses.push(`remind 90m { alert "added" }`);
    if (needsAfter || random.chance(25)) {
      clauses.push(`after ${time(scope)} ${block(deeper(scope), { ends: 50 })}`);
    }
    if (fails && random.chance(35)) {
      const policy = random.pick(["hold", "review", "compensate", "fail", undefined]);
      clauses.push(`on failure ${policy ?? block(deeper(scope), { ends: 50 })}`);
    }
    return clauses.join("\n");
  }

  function step(scope, text, result) {
    if (result) scope.ints.push(result);
    return text;
  }

  const join = () =>
    `join ${random.pick(["all", "all", "any", "quorum 2"])}${random.chance(25) ? " keep" : ""}`;

  const statements = {
    task(scope, id = name("task")) {
      const undo = random.chance(50) ? `undo Undo(n: ${id} + ${random.pick(scope.ints)})` : "";
      return step(
        scope,
        `task ${id} = Do(n: ${int(scope)}) { ${undo} ${random.pick(["", "priority case.n % 3 - 1"])} ${guards(scope)} }`,
        `(${id} ?? 0)`,
      );
    },
    human(scope, id = name("human")) {
      const clauses = guards(scope, { needsAfter: true });
      return step(scope, `task ${id} = Ask(n: ${int(scope)}) { ${clauses} }`, `(${id} ?? 0)`);
    },
    wait(scope, id = name("wait")) {
      const where = random.chance(70) ? `where it.ref == ${int(scope)} % 3` : "";
      const clauses = guards(scope, { needsAfter: true, fails: false });
      const text = `wait ${id} = ${random.pick(["Ping", "Ping", "All"])} { ${where} ${clauses} }`;
      return step(scope, text, `(${id}?.ref ?? 0)`);
    },
    until(scope, id = name("until")) {
      const clauses = guards(scope, { needsAfter: true, fails: false });
      return `wait ${id} until (${changing(scope)} + ${int(scope)}) % 3 == 0 { ${clauses} }`;
    },
    review(scope, id = name("review")) {
      const reject = random.chance(50) ? `on reject ${block(deeper(scope))}` : "";
      const attach = random.chance(30) ? "attach Note" : "";
      const clauses = guards(scope, { needsAfter: true, fails: false });
      return step(
        scope,
        `review ${id} = ${int(scope)} { ${attach} ${reject} ${clauses} }`,
        `(${id} ?? 0)`,
      );
    },
    send(scope, id = name("send")) {
      const undo = random.chance(30) ? `undo Undo(n: ${random.pick(scope.ints)})` : "";
      const clauses = random.chance(50) ? `await ${guards(scope, { needsAfter: true })}` : "";
      return `send ${id} = OUT(n: ${int(scope)}) { ${undo} ${clauses} }`;
    },
    sleep: (scope) => `sleep ${name("sleep")} = ${time(scope)}`,
    parallel(scope, id = name("parallel")) {
      const names = [];
      const branches = Array.from({ length: 2 + random.below(2) }, () => {
        const needs = names.length > 0 && random.chance(30) ? `needs ${random.pick(names)}` : "";
        const when = random.chance(20) ? `when ${condition(scope)}` : "";
        names.push(name("branch"));
        return `branch ${names.at(-1)} ${needs} ${when} ${block(deeper(scope, { yields: false }), { ends: 12 })}`;
      });
      if (edits(20))
        branches.push(`branch added${++inserted} { task extra${inserted} = Do(n: 0) }`);
      return `parallel ${id} ${join()} { ${branches.join("\n")} ${guards(scope, { needsAfter: true })} }`;
    },
    each(scope, id = name("each"), item = name("item")) {
      const inner = deeper(scope, { yields: true });
      inner.ints.push(item, item);
      const policy = join();
      const limit = random.chance(30) ? `limit ${1 + random.below(2)}` : "";
      const body = Array.from({ length: 1 + random.below(2) }, () => statement(inner)).join("\n");
      const fixed = `range(1, ${random.below(4) + (policy.includes("all") ? 0 : 2)})`;
      const followed = `range(${changing(scope)} % 3, 2 + case.n % 2) key ${item} follow`;
      const list = policy.includes("all") && random.chance(60) ? followed : fixed;
      const clauses = guards(scope, { needsAfter: true });
      const text = `each ${id} = ${item} in ${list} ${policy} ${limit} { ${body} yield ${int(inner)} ${clauses} }`;
      return step(scope, text, `sum(${id} ?? [0])`);
    },
    repeat(scope, id = name("repeat")) {
      const inner = deeper(scope);
      const body = block(inner, { ends: 0 });
      inner.ints = inner.ints.filter((it) => scope.ints.includes(it) || !it.includes("let"));
      return `repeat ${id} up to ${edits(30) ? 3 : 2} ${body} until ${condition(inner)} else ${block(deeper(scope))}`;
    },
    call(scope, id = name("call")) {
      // The last has no value whenever the fact is a multiple of five.
      const x = random.pick([changing(scope), `${changing(scope)} + 1`, "7 % ((case.n + 1) % 5)"]);
      const given = `x: ${x}, y: ${int(scope)} + ${edits(20) ? 1 : 0}`;
      const text = `call ${id} = ${prefix}${flowFor(scope)}(${given}) { ${guards(scope)} }`;
      return step(scope, text, `(${id} ?? 0)`);
    },
    if: (scope) =>
      `if ${condition(scope)} ${block(deeper(scope))} else ${block(deeper(scope), { ends: 0 })}`,
    let: (scope, id = name("let")) => step(scope, `let ${id} = ${int(scope)} + 1`, id),
    // It holds its path whenever the fact is a multiple of five.
    risk: () => "set case.n += 5 % ((case.n + 1) % 5)",
    set: () => "set case.n += 1",
    handoff: (scope, n = int(scope)) => (scope.returns ? `alert "part"` : `handoff PART(n: ${n})`),
    compensate: () => "compensate",
  };
  const WEIGHTS = {
    task: 10,
    human: 1,
    wait: 4,
    until: 2,
    review: 2,
    send: 2,
    sleep: 1,
    let: 2,
    set: 2,
    risk: 1,
    handoff: 1,
    compensate: 1,
  };
  const NESTING = { parallel: 4, each: 4, repeat: 2, call: 3, if: 2 };

  function statement(scope) {
    const weights = scope.depth < 3 ? { ...WEIGHTS, ...NESTING } : WEIGHTS;
    const kind = random.weighted(Object.entries(weights).map(([key, weight]) => [weight, key]));
    const known = scope.ints.length;
    const text = statements[kind](scope);
    const leavesName = scope.ints.length > known;
    if (!leavesName && edits(15)) return "";
    if (kind !== "let" && edits(8)) return `if case.n >= 0 { ${text} }`;
    if (!edits(10)) return text;
    const id = `inserted${++inserted}`;
    return `task ${id} = Do(n: 7)\n${text}\n${edits(50) ? `set case.n += ${id} % 1` : ""}`;
  }

  const workflows = ["Main", "Side"].map((stem) => {
    workflow = stem;
    const scope = { ints: ["p"], depth: stem === "Main" ? 0 : 2, yields: false, returns: inFlow };
    const body = Array.from({ length: 2 + random.below(3) }, () => statement(scope)).join("\n");
    const policy = random.pick(["hold", "review", "compensate", "fail"]);
    const whole = `${body}\n${done(scope)}`;
    return `workflow ${prefix}${stem}(p: Int) for C owner R on failure ${policy} {
      outcome DONE(n: Int)
      outcome PART(n: Int)
      ${inFlow ? `call all = All${stem}(p)  complete DONE(n: all)` : whole}
    }
    ${inFlow ? `flow All${stem}(p: Int) for C -> Int { ${whole} }` : ""}`;
  });

  const rules = ["poke", "part", "many", "due", "side", "done"];
  const text = `${edits(30) ? DECLARATIONS.replace('"04:00"', '"06:00"') : DECLARATIONS}
    ${flows.map((flow) => flow.text).join("\n")}
    ${workflows.join("\n")}
    process P for C on failure ${random.pick(["hold", "fail"])} {
      begin on Go { start ${prefix}Main(p: 1)  set case.due = now + 4h }
      rule ${prefix}poke on Poke as poke {
        set case.n += poke.ref
        set case.due = if poke.ref == 0 then null else now + 1h * poke.ref
        if poke.ref == 0 { cancel ${prefix}Side } else if not running(${prefix}Side) { start ${prefix}Side(p: poke.ref) }
      }
      rule ${prefix}part on ${prefix}Main.PART as part { set case.n += part.n % 2 }
      rule ${prefix}many when case.n > 2 or reached(${prefix}Side.PART) { start ${prefix}Side(p: 2) }
      rule ${prefix}due at case.due { set case.n += 1 }
      rule ${prefix}side on ${prefix}Side.DONE when times(${prefix}Side.DONE) == 2 { alert "twice" }
      rule ${prefix}done on ${prefix}Main.DONE { complete }
    }`;
  const renamesTo = (to) => [
    ...["Main", "Side", ...rules, ...flows.map(({ stem }) => stem)].map((stem) => ({
      from: prefix + stem,
      to: to + stem,
    })),
    ...renames.map((rename) => rename(prefix, to)),
  ];
  const renamesIntoFlow = renames
    .map((rename) => rename(prefix, prefix).from)
    .filter((from) => /^\w(Main|Side)\./.test(from))
    .map((from) => ({ from, to: from.replace(".", ".all.") }));
  return { text, renamesTo, renamesIntoFlow };
}
