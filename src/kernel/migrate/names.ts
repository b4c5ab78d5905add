import type { Flow, Program, Workflow } from "../../ir/definition.js";
import { nameInCall, splitLast } from "../../ir/step-names.js";
import { isCall, nodesOf } from "../../ir/tree.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import type { Type } from "../../values/type.js";
import type { Migrate } from "../commands.js";
import type { LinkedRelease } from "../outcome.js";

/** An old name's new one. A name that another has been renamed to has none. */
export type Renamer = (name: string) => string | undefined;

/** The types of the values that a workflow names: parameters, results, `let`s and items. */
const typesByWorkflow = new WeakMap<Workflow | Flow, ReadonlyMap<string, readonly Type[]>>();

/** Blocks that do not see each other may use one name for values of different types. */
export function valueTypes(workflow: Workflow | Flow): ReadonlyMap<string, readonly Type[]> {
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
      if (isCall(node)) for (const { name, type } of node.over.arguments) add(name, type);
    }
    typesByWorkflow.set(workflow, (known = types));
  }
  return known;
}

/** All that `WORKFLOW.name` or `Flow.name` can mean. */
function namesWithin(definition: Workflow | Flow): Set<string> {
  const branches = nodesOf(definition.body).flatMap((node) =>
    node.node === "fan" && node.over.kind === "branches"
      ? node.over.branches.map(({ name }) => nameInCall(splitLast(node.name)[0], name))
      : [],
  );
  const outcomes = "outcomes" in definition ? definition.outcomes.map(({ name }) => name) : [];
  return new Set([...valueTypes(definition).keys(), ...branches, ...outcomes]);
}

/** A branch's own name is a result of its `parallel`, so only in a rename has it its call's before it. */
export function renameBranch(
  rename: Renamer,
  parallel: string,
  branch: string,
): string | undefined {
  const name = rename(nameInCall(splitLast(parallel)[0], branch));
  return name && splitLast(name)[1];
}

function topNames({ definitions }: Program): Set<string> {
  return new Set(
    definitions.flatMap((it) => {
      if (it.kind === "process") return [it.name, ...it.rules.map(({ name }) => name)];
      return it.kind === "workflow" || it.kind === "flow" ? it.name : [];
    }),
  );
}

/** All that either side of a rename can be. */
export function renameableNames(program: Program): string[] {
  const inner = program.definitions.flatMap((it) =>
    it.kind === "workflow" || it.kind === "flow"
      ? [...namesWithin(it)].map((name) => `${it.name}.${name}`)
      : [],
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
  if (renames.length === 0) return (name) => name;
  const names = namesWithin(from);
  const renamed = renamesIn(renames, [from.name, to]);
  const byCall = new Map(
    nodesOf(from.body)
      .filter(isCall)
      .map(({ name, over: { flow } }) => {
        const successor = renames.find((it) => it.from === flow)?.to ?? flow;
        return [name, renamesIn(renames, [flow, successor])];
      }),
  );
  // A call comes before the names within it.
  for (const name of names) {
    const implied = renamed.has(name) ? undefined : renameInCall(name, byCall, renamed);
    if (implied !== undefined && implied !== name) renamed.set(name, implied);
  }
  return renamer([...renamed], () => names);
}

/** Those of a workflow or a flow that has one of these names. */
function renamesIn(renames: Migrate["renames"], owners: readonly string[]): Map<string, string> {
  const own = renames.filter((it) => owners.includes(split(it.from)[0]!));
  return new Map(own.map((it) => [split(it.from)[1], split(it.to)[1]]));
}

/** A rename in a flow holds for each call of it, and what is in a call is renamed with the call. */
function renameInCall(
  name: string,
  byCall: ReadonlyMap<string, ReadonlyMap<string, string>>,
  renamed: ReadonlyMap<string, string>,
): string | undefined {
  let implied: string | undefined;
  for (const { index } of name.matchAll(/\./g)) {
    const [call, rest] = [name.slice(0, index), name.slice(index + 1)];
    const given = byCall.get(call)?.get(rest);
    implied = nameInCall(renamed.get(call) ?? call, given ?? rest);
    if (given !== undefined) break;
  }
  return implied;
}

/** The types that a supplied result may be read as. A bare name is looked for in every workflow. */
export function typesSuppliedFor({ linked }: LinkedRelease, step: string): Type[] {
  const [workflow, name] = split(step);
  return linked
    .all("workflow")
    .flatMap((it) => valueTypes(it).get(it.name === workflow ? name : step) ?? []);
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
  const isWithin = (owner = "", name = "") => {
    const definition = target.linked.find("workflow", owner) ?? target.linked.find("flow", owner);
    return definition !== undefined && namesWithin(definition).has(name);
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
    if (workflow !== successor && workflow !== oldWorkflow && isWithin(successor, to)) {
      throw refuse(["renames", index, "to"], `write it in full, as ${successor}.${to}`);
    }
    if (!exists) throw refuse(["renames", index, "to"], missing(to));
    if (seen.has(from)) throw refuse(["renames", index, "from"], `${from} is renamed twice`);
    seen.add(from);
  });
  results.forEach(({ step }, index) => {
    const [workflow, name] = split(step);
    const isInWorkflow = target.linked.find("workflow", workflow ?? "") && isWithin(workflow, name);
    const exists = isInWorkflow || typesSuppliedFor(target, step).length > 0;
    if (!exists) throw refuse(["results", index, "step"], missing(step));
  });
}
