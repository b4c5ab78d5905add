import type * as syntax from "../../../grammar/syntax/scenario.js";
import type { Name } from "../../../grammar/syntax/span.js";
import { walk } from "../../../grammar/syntax/walk.js";
import type { Definition, Router, Workflow } from "../../ir/definition.js";
import type { Block, StepNode } from "../../ir/node.js";
import type { Subject } from "../../ir/scenario.js";
import { blocksOf, isStep, keywordOf } from "../../ir/tree.js";
import type { Type } from "../../values/type.js";
import { isKind } from "../check/catalogue.js";
import { checkKey } from "../check/statements/operands.js";
import type { Checker, Scope } from "../check/scope.js";
import { BOOL, UNKNOWN } from "../check/types.js";
import { article, counted, series, ticked } from "../check/wording.js";

export interface Found {
  readonly subject: Subject;
  /** What it is declared with, or `undo`. */
  readonly keyword: string;
  /** Of its result. */
  readonly type: Type;
}

interface Step {
  readonly owner: Workflow | Router;
  readonly name: string;
  readonly keyword: string;
  readonly type: Type;
  /** The `each`es and `repeat`s around it, outermost first. */
  readonly around: readonly string[];
}

/** The processes, workflows and steps that a scenario may name. */
export class Subjects {
  /** By every way to write one: `step` and `WORKFLOW.step`; `step.undo`; an `ask`'s `rule.name`. */
  private readonly steps = new Map<string, Step[]>();

  constructor(
    definitions: readonly Definition[],
    private readonly checker: Checker,
  ) {
    for (const owner of definitions) {
      if (owner.kind === "workflow" || owner.kind === "router")
        this.addBlock(owner, owner.body, []);
    }
  }

  any(node: syntax.Subject, scope: Scope): Found | undefined {
    const { catalogue } = this.checker;
    const entry = node.workflow || node.keys.length > 0 ? undefined : catalogue.get(node.name.text);
    if (!entry || !isKind(entry, ["process", "workflow"])) return this.findStep(node, scope);
    const { kind, caseType } = entry.node;
    catalogue.find(node.name, kind);
    const { name } = entry;
    const subject = { text: name, kind, caseType: caseType.text, definition: name, keys: [] };
    return { subject, keyword: kind, type: UNKNOWN };
  }

  /** One that is declared with one of these keywords. */
  step(node: syntax.Subject, keywords: readonly string[], scope: Scope): Found | undefined {
    this.checker.report
      .probeAt(node.name)
      ?.only(
        (name) => this.steps.get(name)?.some(({ keyword }) => keywords.includes(keyword)) === true,
      );
    const found = this.any(node, scope);
    if (!found || keywords.includes(found.keyword)) return found;
    const [is, wanted] = ticked([found.keyword, keywords[0]!]).map(article);
    const message = `\`${found.subject.text}\` is ${is}, not ${wanted}`;
    this.checker.report.error("wrong-kind", node.span, message);
    return undefined;
  }

  /** If the probe stands at this name, tells it of all that could. */
  offer(name: Name, workflow?: Name): void {
    const { catalogue, report } = this.checker;
    const probe = report.probeAt(name);
    if (!probe) return;
    if (!workflow) catalogue.offer(name, "process", "workflow");
    for (const [written, steps] of this.steps) {
      const step = steps.find(({ owner }) => !workflow || owner.name === workflow.text);
      if (!step || written.includes(".")) continue;
      probe.offer([{ name: written, declared: this.namesOf(step).at(-1)?.span }]);
    }
  }

  /** The declarations that its name is made of: its owner's, an `ask`'s rule's, and its own. */
  private namesOf({ owner, name }: Step): Name[] {
    const { node } = this.checker.catalogue.get(owner.name)!;
    const [first] = name.split(".");
    const names = [node.name];
    if (node.kind === "workflow") {
      walk(
        node.body,
        (step) => "clauses" in step && step.name.text === first && names.push(step.name),
      );
    } else if (node.kind === "router") {
      const rule = node.rules.find((other) => other.name.text === first);
      if (rule?.ask) names.push(rule.name, rule.ask.name);
    }
    return names;
  }

  private findStep(node: syntax.Subject, scope: Scope): Found | undefined {
    const { report } = this.checker;
    const given = node.keys.map((key) => checkKey(key, scope)!);
    this.offer(node.name, node.workflow);
    const step = this.onlyStep(node, scope);
    if (!step) return undefined;
    const declared = this.namesOf(step);
    const own = declared.findLast(({ text }) => text === node.name.text);
    const qualifier = declared.find(({ text }) => text === node.workflow?.text);
    if (own) report.refer(node.name.span, own.span);
    if (qualifier) report.refer(node.workflow!.span, qualifier.span);
    const { owner, name, keyword, type, around } = step;
    if (given.length > around.length) {
      const message = `\`${name}\` takes at most ${counted(around.length, "key")}`;
      const hint = "a key names a branch of an `each` around the step";
      report.error("too-many-arguments", node.span, message, hint);
      return undefined;
    }
    // Rounds count as keys only where there are more keys than `each`es.
    const hasRounds = given.length > around.filter((it) => it === "each").length;
    const subject: Subject = {
      text: report.textOf(node.span),
      kind: ["parallel", "each", "repeat"].includes(keyword) ? "block" : "task",
      caseType: owner.kind === "workflow" ? owner.caseType : null,
      definition: owner.name,
      step: name,
      keys: around.map((it) => (it === "each" || hasRounds ? (given.shift() ?? null) : null)),
    };
    return { subject, keyword, type };
  }

  private onlyStep({ workflow, name, span }: syntax.Subject, scope: Scope): Step | undefined {
    const { catalogue, report } = this.checker;
    const written = workflow ? `${workflow.text}.${name.text}` : name.text;
    const all = this.steps.get(written) ?? [];
    const chosen = scope.context.facts?.entry?.name;
    const near = all.filter(({ owner }) => "caseType" in owner && owner.caseType === chosen);
    const steps = near.length > 0 ? near : all;
    if (steps.length === 1) return steps[0];

    if (steps.length > 1) {
      const owners = steps.map(({ owner }) => owner.name);
      const message = `there is a step \`${written}\` in ${series(owners, "and")}`;
      report.error("ambiguous-step", span, message, `say which: \`${owners[0]}.${name.text}\``);
    } else if (!["workflow", "router", "process"].some((it) => catalogue.brokenKinds.has(it))) {
      const instances = catalogue.all("process", "workflow").map((entry) => entry.name);
      const hint = report.didYouMean(written, () => [...this.steps.keys(), ...instances]);
      const message = `there is no process, workflow or step called \`${written}\``;
      report.error("unknown-name", { ...span, end: name.span.end }, message, hint);
    }
    return undefined;
  }

  private addBlock(owner: Workflow | Router, block: Block, around: readonly string[]): void {
    for (const node of block) {
      if (isStep(node)) this.addStep(owner, node, around);
      for (const { block: inner, label } of blocksOf(node)) {
        const isKeyed = isStep(node) && label === "body";
        this.addBlock(owner, inner, isKeyed ? [...around, keywordOf(node)] : around);
      }
    }
  }

  private addStep(owner: Workflow | Router, node: StepNode, around: readonly string[]): void {
    const { name } = node;
    const type = "type" in node ? node.type : UNKNOWN;
    const bare = name.slice(name.indexOf(".") + 1);
    const step = { owner, name, keyword: keywordOf(node), type, around };
    for (const written of new Set([name, bare, `${owner.name}.${bare}`])) this.add(written, step);
    if (node.node !== "do" || !node.undo) return;
    const result = this.checker.catalogue.get(node.undo.skill)?.result ?? BOOL;
    const undo = `${name}.undo`;
    this.add(undo, { ...step, name: undo, keyword: "undo", type: result });
  }

  private add(written: string, step: Step): void {
    const known = this.steps.get(written);
    if (known) known.push(step);
    else this.steps.set(written, [step]);
  }
}
