import type { Call } from "../../../../grammar/syntax/expression.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Step } from "../../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import { nameInCall } from "../../../ir/step-names.js";
import type { Reporter } from "../../reporter.js";
import type { CatalogueEntry } from "../catalogue.js";
import { soleName } from "../expressions/workflow-queries.js";
import { FAULTY, type Form, type CheckScope, type Typed } from "../scope.js";
import { optionalOf, TEXT } from "../types.js";
import { uniqueByName } from "../unique.js";
import { article } from "../wording.js";
import type { Staff } from "./capabilities.js";
import type { Flows } from "./flows.js";

interface DeclaredStep {
  readonly name: Name;
  readonly step: Step;
  /** The `each` and `repeat` bodies that it is in, outermost first. */
  readonly loops: readonly Step[];
  /** How many of them are also around every `token` of it that has been seen. */
  tokenDepth: number;
  /** Its wait's IR, which a later `token` may have to change. */
  action?: { tokenDepth: number };
}

/** All the steps of a workflow or a flow, whether or not they are in sight. */
export class Steps {
  /** The `each` and `repeat` bodies around what is being checked. */
  private readonly loops: Step[] = [];
  /** The steps whose clauses are being checked. */
  private readonly open = new Set<string>();
  private readonly byName: ReadonlyMap<string, DeclaredStep>;

  constructor(
    { node, slots }: CatalogueEntry<"workflow" | "flow">,
    private readonly staff: Staff,
    private readonly flows: Flows,
    private readonly report: Reporter,
  ) {
    const all: DeclaredStep[] = [];
    walk(node.body, (step, loops) => {
      if (isStep(step)) all.push({ name: step.name, step, loops, tokenDepth: loops.length });
    });
    this.byName = uniqueByName(all, "a step", report);
    for (const [text, { name }] of this.byName) {
      if (!slots.has(text)) continue;
      const message = `there is already a parameter called \`${text}\``;
      report.error("duplicate-name", name.span, message, "a step's name is also its result");
    }
  }

  /** Whether there is a review or a human task of that name. */
  hasPersonStep(name: string): boolean {
    const step = this.byName.get(name)?.step;
    return step !== undefined && (step.kind === "review" || this.isHumanTask(step));
  }

  names(): Iterable<string> {
    return this.byName.keys();
  }

  inLoop<Result>(loop: Step, check: () => Result): Result {
    this.loops.push(loop);
    const result = check();
    this.loops.pop();
    return result;
  }

  inClausesOf<Result>({ name }: Step, check: () => Result): Result {
    this.open.add(name.text);
    const result = check();
    this.open.delete(name.text);
    return result;
  }

  isHumanTask(step: Step): boolean {
    return step.kind === "task" && this.staff.skills.get(step.call.name.text)?.executor === "human";
  }

  /** The name of the step, or of one in the flow that it calls, if only an `after` is sure to end that. */
  endlessWaitIn(step: Step): string | undefined {
    if (step.kind !== "call") return this.mayWaitForEver(step) ? step.name.text : undefined;
    const inner = this.flows.get(step.call.name.text)?.needs.untimed;
    return inner && nameInCall(step.name.text, inner);
  }

  /** Whether it waits for time, a person or a message, apart from the steps written within it. */
  canWait(step: Step): boolean {
    if (step.kind === "call") return this.flows.get(step.call.name.text)?.canWait === true;
    if (step.kind === "parallel" || step.kind === "each") return false;
    return step.kind === "sleep" || this.mayWaitForEver(step);
  }

  private mayWaitForEver(step: Step): boolean {
    if (step.kind === "send") return step.clauses.some(({ kind }) => kind === "await");
    if (step.kind === "task") return this.isHumanTask(step);
    return step.kind !== "sleep" && step.kind !== "repeat";
  }

  /** Gives a wait's IR its `tokenDepth`, and keeps it right as more of the workflow is checked. */
  withTokenDepth<Action extends object>({ name }: Step, bare: Action) {
    const placed = this.byName.get(name.text);
    const action = { ...bare, tokenDepth: placed?.tokenDepth ?? 0 };
    if (placed) placed.action = action;
    return action;
  }

  forms(): ReadonlyMap<string, Form> {
    return new Map<string, Form>([
      ["token", (call, scope) => this.token(call, scope)],
      ["actor", (call, scope) => this.decided("actor", call, scope)],
      ["reason", (call, scope) => this.decided("reason", call, scope)],
    ]);
  }

  /** Reports it unless the name is that of an earlier review or human task. */
  findDecided(name: Name, scope: CheckScope): boolean {
    const step = this.find(name)?.step;
    if (!step) return false;
    if (step.kind !== "review" && !this.isHumanTask(step)) {
      this.reportKind(name, step, "a review or a human task");
      return false;
    }
    return scope.known.step(name.text) !== undefined || !this.explain(name);
  }

  /** Says why a step's result is out of sight. */
  explain({ text, span }: Name): boolean {
    const placed = this.byName.get(text);
    if (!placed) return false;
    const each = placed.loops.find((loop) => loop.kind === "each" && !this.loops.includes(loop));
    const { start, end } = placed.step.span;
    const [why, hint] =
      span.start >= start && span.end <= end
        ? ["has no result yet, here in its own step", "in `where` and `ensure`, the value is `it`"]
        : each
          ? [`is visible only inside \`each ${each.name.text}\``, "`yield` it from there"]
          : [
              "does not come before this",
              "a branch sees the steps of the branches that it `needs`",
            ];
    this.report.error("step-out-of-sight", span, `\`${text}\` ${why}`, hint);
    return true;
  }

  private token(call: Call, scope: CheckScope): Typed {
    const name = soleName(call, "wait", scope);
    const placed = name && this.find(name);
    if (!name || !placed) return FAULTY;
    if (placed.step.kind !== "wait") return this.reportKind(name, placed.step, "a wait");
    const parting = placed.loops.findIndex((loop, depth) => loop !== this.loops[depth]);
    if (parting >= 0) placed.tokenDepth = Math.min(placed.tokenDepth, parting);
    if (placed.action) placed.action.tokenDepth = placed.tokenDepth;
    return { ir: { op: "query", ask: { for: "token", step: name.text } }, type: TEXT };
  }

  private decided(part: "actor" | "reason", call: Call, scope: CheckScope): Typed {
    const name = soleName(call, "review", scope);
    if (!name) return FAULTY;
    const isOwn = this.open.has(name.text) && this.byName.get(name.text)?.step.kind === "review";
    if (isOwn ? !this.find(name) : !this.findDecided(name, scope)) return FAULTY;
    const path = `${name.text}.${part}`;
    const type = scope.known.isPresent(`(${path})`) ? TEXT : optionalOf(TEXT);
    return { ir: { op: "name", name: path }, type, paths: [`(${path})`] };
  }

  private find({ text, span }: Name): DeclaredStep | undefined {
    const placed = this.byName.get(text);
    if (placed) this.report.refer(span, placed.name.span);
    else {
      const hint = this.report.didYouMean(text, () => this.names());
      this.report.error("unknown-name", span, `there is no step called \`${text}\``, hint);
    }
    return placed;
  }

  private reportKind({ text, span }: Name, { kind }: Step, wanted: string): Typed {
    this.report.error("wrong-kind", span, `\`${text}\` is ${article(kind)}, not ${wanted}`);
    return FAULTY;
  }
}
