import type { Definition as Declared } from "../../../grammar/syntax/definition.js";
import type * as syntax from "../../../grammar/syntax/scenario.js";
import type { Name } from "../../../grammar/syntax/span.js";
import type { Step as DeclaredStep } from "../../../grammar/syntax/statement.js";
import { walk } from "../../../grammar/syntax/walk.js";
import type { Definition, Router, Workflow } from "../../ir/definition.js";
import type { Block, StepNode } from "../../ir/node.js";
import type { Subject } from "../../ir/scenario.js";
import { splitLast } from "../../ir/step-names.js";
import { blocksOf, isCall, isStep, keywordOf } from "../../ir/tree.js";
import type { Type } from "../../values/type.js";
import { isKind } from "../check/catalogue.js";
import { checkKey } from "../check/statements/operands.js";
import type { Checker, CheckScope } from "../check/scope.js";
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
  /** By every way to write one: `call.step` and `WORKFLOW.call.step`; `step.undo`; an `ask`'s `rule.name`. */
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

  any(node: syntax.Subject, scope: CheckScope): Found | undefined {
    const { catalogue } = this.checker;
    const isBare = node.qualifiers.length === 0 && node.keys.length === 0;
    const entry = isBare ? catalogue.get(node.name.text) : undefined;
    if (!entry || !isKind(entry, ["process", "workflow"])) return this.findStep(node, scope);
    const { kind, caseType } = entry.node;
    catalogue.find(node.name, kind);
    const { name } = entry;
    const subject = { text: name, kind, caseType: caseType.text, definition: name, keys: [] };
    return { subject, keyword: kind, type: UNKNOWN };
  }

  /** One that is declared with one of these keywords. */
  step(node: syntax.Subject, keywords: readonly string[], scope: CheckScope): Found | undefined {
    const mayLead = ({ keyword }: Step) => keyword === "call" || keywords.includes(keyword);
    const { catalogue, report } = this.checker;
    const fits = (name: string) =>
      this.steps.get(prefixOf(node.qualifiers) + name)?.some(mayLead) ??
      keywords.includes(catalogue.get(name)?.node.kind ?? "");
    report.probeAt(node.name)?.only(fits);
    const found = this.any(node, scope);
    if (!found || keywords.includes(found.keyword)) return found;
    const [is, wanted] = ticked([found.keyword, keywords[0]!]).map(article);
    const message = `\`${found.subject.text}\` is ${is}, not ${wanted}`;
    report.error("wrong-kind", node.span, message);
    return undefined;
  }

  /** If the probe stands at this name, tells it of all that could. */
  offer(name: Name, qualifiers: readonly Name[] = []): void {
    const { catalogue, report } = this.checker;
    const probe = report.probeAt(name);
    if (!probe) return;
    if (qualifiers.length === 0) catalogue.offer(name, "process", "workflow");
    const prefix = prefixOf(qualifiers);
    for (const [written, [step]] of this.steps) {
      const last = written.slice(prefix.length);
      if (!written.startsWith(prefix) || last.includes(".")) continue;
      probe.offer([{ name: last, declared: this.namesOf(step!).at(-1)?.span }]);
    }
  }

  /** The declarations that its name is made of: its owner's, its calls' or its rule's, and its own. */
  private namesOf({ owner, name }: Step): Name[] {
    const { catalogue } = this.checker;
    const { node } = catalogue.get(owner.name)!;
    const names = [node.name];
    let within: Declared | undefined = node;
    for (const part of name.split(".")) {
      if (within?.kind === "router") {
        const rule = within.rules.find((other) => other.name.text === part);
        return rule?.ask ? [...names, rule.name, rule.ask.name] : names;
      }
      const step: DeclaredStep | undefined = within && stepCalled(part, within);
      if (step) names.push(step.name);
      within = step?.kind === "call" ? catalogue.get(step.call.name.text)?.node : undefined;
    }
    return names;
  }

  private findStep(node: syntax.Subject, scope: CheckScope): Found | undefined {
    const { report } = this.checker;
    const given = node.keys.map((key) => checkKey(key, scope)!);
    this.offer(node.name, node.qualifiers);
    const step = this.onlyStep(node, scope);
    if (!step) return undefined;
    const declared = this.namesOf(step);
    for (const { text, span } of [...node.qualifiers, node.name].reverse()) {
      const index = declared.findLastIndex((it) => it.text === text);
      if (index >= 0) report.refer(span, declared.splice(index)[0]!.span);
    }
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
      kind: ["parallel", "each", "repeat", "call"].includes(keyword) ? "block" : "task",
      caseType: owner.kind === "workflow" ? owner.caseType : null,
      definition: owner.name,
      step: name,
      keys: around.map((it) => (it === "each" || hasRounds ? (given.shift() ?? null) : null)),
    };
    return { subject, keyword, type };
  }

  private onlyStep(
    { qualifiers, name, span }: syntax.Subject,
    scope: CheckScope,
  ): Step | undefined {
    const { catalogue, report } = this.checker;
    const written = prefixOf(qualifiers) + name.text;
    const all = this.steps.get(written) ?? [];
    const chosen = scope.context.facts?.entry?.name;
    const near = all.filter(({ owner }) => "caseType" in owner && owner.caseType === chosen);
    const steps = near.length > 0 ? near : all;
    if (steps.length === 1) return steps[0];

    if (steps.length > 1) {
      const owners = steps.map(({ owner }) => owner.name);
      const message = `there is a step \`${written}\` in ${series(owners, "and")}`;
      report.error("ambiguous-step", span, message, `say which: \`${qualified(steps[0]!)}\``);
    } else if (
      !["workflow", "flow", "router", "process"].some((it) => catalogue.brokenKinds.has(it))
    ) {
      const instances = catalogue.all("process", "workflow").map((entry) => entry.name);
      const inCall = [...this.steps.keys()].find((it) => it.endsWith(`.${written}`));
      const hint = inCall
        ? report.meant(inCall)
        : report.didYouMean(written, () => [...this.steps.keys(), ...instances]);
      const message = `there is no process, workflow or step called \`${written}\``;
      report.error("unknown-name", { ...span, end: name.span.end }, message, hint);
    }
    return undefined;
  }

  private addBlock(owner: Workflow | Router, block: Block, around: readonly string[]): void {
    for (const node of block) {
      if (isStep(node)) this.addStep(owner, node, around);
      for (const { block: inner, label } of blocksOf(node)) {
        const isKeyed = isStep(node) && !isCall(node) && label === "body";
        this.addBlock(owner, inner, isKeyed ? [...around, keywordOf(node)] : around);
      }
    }
  }

  private addStep(owner: Workflow | Router, node: StepNode, around: readonly string[]): void {
    const { name } = node;
    const type = "type" in node ? node.type : UNKNOWN;
    const step = { owner, name, keyword: keywordOf(node), type, around };
    this.add(step);
    if (node.node !== "do" || !node.undo) return;
    const result = this.checker.catalogue.get(node.undo.skill)?.result ?? BOOL;
    this.add({ ...step, name: `${name}.undo`, keyword: "undo", type: result });
  }

  private add(step: Step): void {
    for (const written of new Set([step.name, ownName(step), qualified(step)])) {
      const known = this.steps.get(written);
      if (known) known.push(step);
      else this.steps.set(written, [step]);
    }
  }
}

/** An `ask` can do without the name of its rule. */
function ownName({ owner, name }: Step): string {
  return owner.kind === "router" ? splitLast(name)[1] : name;
}

function qualified(step: Step): string {
  return `${step.owner.name}.${ownName(step)}`;
}

function prefixOf(qualifiers: readonly Name[]): string {
  return qualifiers.map(({ text }) => `${text}.`).join("");
}

function stepCalled(name: string, definition: Declared): DeclaredStep | undefined {
  if (definition.kind !== "workflow" && definition.kind !== "flow") return undefined;
  let found: DeclaredStep | undefined;
  walk(definition.body, (step) => {
    if ("clauses" in step && step.name.text === name) found ??= step;
  });
  return found;
}
