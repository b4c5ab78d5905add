import type { Program, Workflow } from "../../ir/definition.js";
import { nodesOf } from "../../ir/tree.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import type { Type } from "../../values/type.js";
import type { Migrate } from "../commands.js";
import type { LinkedRelease } from "../outcome.js";

/** An old name's new one. A name that another has been renamed to has none. */
export type Renamer = (name: string) => string | undefined;

/** The types of the values that a workflow names: parameters, results, `let`s and items. */
const typesByWorkflow = new WeakMap<Workflow, ReadonlyMap<string, readonly Type[]>>();

/** Blocks that do not see each other may use one name for values of different types. */
export function valueTypes(workflow: Workflow): ReadonlyMap<string, readonly Type[]> {
  let known = typesByWorkflow.get(workflow);
  if (!known) {
    const types = new Map<string, Type[]>();
    const add = (name: string, type: Type) => types.set(name, [...(types.get(name) ?? []), type]);
    for (const { name, type } of workflow.parameters) add(name, type);
    for (const node of nodesOf(workflow.body)) {
      if (node.node === "loop") add(node.name, { kind: "Int" });
      else if ("type" in node) add(node.name, node.type);
      if (node.node === "fan" && node.over.kind === "items")
        add(node.over.item, node.over.itemType);
    }
    typesByWorkflow.set(workflow, (known = types));
  }
  return known;
}

/** All that `WORKFLOW.name` can mean. */
function namesWithin(workflow: Workflow): Set<string> {
  const branches = nodesOf(workflow.body).flatMap((node) =>
    node.node === "fan" && node.over.kind === "branches" ? node.over.branches : [],
  );
  const others = [...branches, ...workflow.outcomes].map(({ name }) => name);
  return new Set([...valueTypes(workflow).keys(), ...others]);
}

function topNames({ definitions }: Program): Set<string> {
  return new Set(
    definitions.flatMap((it) => {
      if (it.kind === "process") return [it.name, ...it.rules.map(({ name }) => name)];
      return it.kind === "workflow" ? it.name : [];
    }),
  );
}

/** All that either side of a rename can be. */
export function renameableNames(program: Program): string[] {
  const inner = program.definitions.flatMap((it) =>
    it.kind === "workflow" ? [...namesWithin(it)].map((name) => `${it.name}.${name}`) : [],
  );
  return [...topNames(program), ...inner];
}

/** A rename whose old name a release lacks does not apply to its instances, which may be newer. */
function renamer(
  pairs: readonly (readonly [string, string])[],
  oldNames: () => ReadonlySet<string>,
): Renamer {
  if (pairs.length === 0) return (name) => name;
  const known = oldNames();
  const renamed = new Map(pairs.filter(([from]) => known.has(from)));
  const taken = new Set(renamed.values());
  return (name) => renamed.get(name) ?? (taken.has(name) ? undefined : name);
}

function split(name: string): [string | undefined, string] {
  const dot = name.indexOf(".");
  return dot < 0 ? [undefined, name] : [name.slice(0, dot), name.slice(dot + 1)];
}

/** For workflows, rules and the process itself. */
export function topRenamer(renames: Migrate["renames"], from: LinkedRelease): Renamer {
  const pairs = renames
    .filter((it) => !it.from.includes("."))
    .map((it) => [it.from, it.to] as const);
  return renamer(pairs, () => topNames(from.program));
}

/** `from` may name the workflow as either release does. */
export function renamerWithin(renames: Migrate["renames"], from: Workflow, to: string): Renamer {
  const pairs = renames
    .filter((it) => [from.name, to].includes(split(it.from)[0]!))
    .map((it) => [split(it.from)[1], split(it.to)[1]] as const);
  return renamer(pairs, () => namesWithin(from));
}

/** The types that a supplied result may be read as. A bare name is looked for in every workflow. */
export function typesSuppliedFor({ linked }: LinkedRelease, step: string): Type[] {
  const [workflow, name] = split(step);
  const workflows = linked.all("workflow").filter((it) => (workflow ?? it.name) === it.name);
  return workflows.flatMap((it) => valueTypes(it).get(name) ?? []);
}

/** A misspelt name would otherwise go unnoticed, and a rule that has fired might fire again. */
export function checkNames(
  { renames, results }: Pick<Migrate, "renames" | "results">,
  target: LinkedRelease,
): void {
  const refuse = (path: (string | number)[], message: string) =>
    new Refusal("BAD_USER_INPUT", `${path[0]}[${path[1]}].${path[2]}: ${message}`, path);
  const missing = (name: string) =>
    `release ${target.number} has no ${JSON.stringify(name)}${didYouMean(name, renameableNames(target.program))}`;
  const isWithin = (workflowName: string | undefined, name: string) => {
    const workflow = target.linked.find("workflow", workflowName ?? "");
    return workflow !== undefined && namesWithin(workflow).has(name);
  };

  const seen = new Set<string>();
  renames.forEach(({ from, to }, index) => {
    const [oldWorkflow] = split(from);
    const successor = renames.find((it) => it.from === oldWorkflow)?.to ?? oldWorkflow;
    const [workflow = successor, name] = split(to);
    const exists =
      oldWorkflow === undefined
        ? topNames(target.program).has(to)
        : isWithin(workflow, name) || isWithin(successor, name);
    if (!exists) throw refuse(["renames", index, "to"], missing(to));
    if (seen.has(from)) throw refuse(["renames", index, "from"], `${from} is renamed twice`);
    seen.add(from);
  });
  results.forEach(({ step }, index) => {
    const [workflow, name] = split(step);
    const exists =
      workflow === undefined ? typesSuppliedFor(target, step).length > 0 : isWithin(workflow, name);
    if (!exists) throw refuse(["results", index, "step"], missing(step));
  });
}
