import type { CaseType, Role } from "../../ir/definition.js";
import { equal } from "../../values/equal.js";
import { limitName } from "../../values/limits.js";
import { remember } from "../../values/per-type.js";
import { Refusal } from "../../values/refusal.js";
import { isLargerThan } from "../../values/size-of.js";
import type { Fields, Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { EventData } from "../events.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseRow, Source } from "../rows.js";
import { factsType } from "./definition-types.js";
import type { Transition } from "./transition.js";

/** A role reads the key fields, what it writes and what it says that it reads. */
export function readableFacts(role: Role, caseType: CaseType): string[] {
  const { reads, writes } = role;
  const names = caseType.fields.map((field) => field.name);
  if (reads === "*" || writes === "*") return names;
  return names.filter((name) => [caseType.key, reads, writes].some((list) => list.includes(name)));
}

const readable = new WeakMap<Role, WeakMap<CaseType, readonly string[]>>();

/** None for a router's built-in case. */
export function factsReadBy(
  { linked }: LinkedRelease,
  name: string,
  type: string,
): readonly string[] {
  const caseType = linked.find("case", type);
  if (!caseType) return [];
  const role = linked.get("role", name);
  let byType = readable.get(role);
  if (!byType) readable.set(role, (byType = new WeakMap()));
  return remember(byType, caseType, (it) => readableFacts(role, it), caseType);
}

const conformed = new WeakMap<Fields, { release: number; facts: Fields }>();

/** The facts as one release's case type has them. What is stored is never cut down to that. */
export function factsAs(release: LinkedRelease, row: CaseRow): Fields {
  if (row.ledger.release === release.number) return row.facts;
  let known = conformed.get(row.facts);
  if (known?.release !== release.number) {
    const caseType = release.linked.find("case", row.type);
    const facts = caseType ? release.linked.conform(factsType(caseType), row.facts) : row.facts;
    conformed.set(row.facts, (known = { release: release.number, facts: facts as Fields }));
  }
  return known.facts;
}

/** Throws a `Refusal` if a value breaks a rule of its type or the facts outgrow their limit. */
export function writeFacts(
  t: Transition,
  release: LinkedRelease,
  written: Fields,
  source: Source,
  audit: Pick<EventData["FACTS_CHANGED"], "rule" | "reason">,
): void {
  const row = t.state.case;
  const caseType = release.linked.get("case", row.type);
  const read = factsAs(release, row);
  const isOwn = row.ledger.release === release.number;
  const facts: Record<string, Value> = {};
  const versions: Record<string, number> = {};
  for (const { name, type } of caseType.fields) {
    if (!Object.hasOwn(written, name) || equal(written[name]!, read[name]!)) continue;
    release.linked.validate(type, written[name]!, t.now);
    facts[name] = isOwn ? written[name]! : restore(written[name]!, read[name]!, row.facts[name]);
    versions[name] = t.version;
  }
  if (Object.keys(facts).length === 0) return;

  const all = patched(row.facts, facts);
  if (Object.values(facts).some(canGrow) && isLargerThan(all, t.limits.factsBytes)) {
    const limit = `${t.limits.factsBytes} bytes (${limitName("factsBytes")})`;
    throw new Refusal("LIMIT_EXCEEDED", `the facts of a case may not pass ${limit}`);
  }
  const changed = patched(row.ledger.changed, versions);
  t.note({ changed, release: isOwn ? release.number : 0 }, all);
  t.emit("FACTS_CHANGED", source, Object.assign({ facts }, audit));
  for (const id of t.state.tables.processes.keys()) t.agenda.add({ do: "rules", id });
  for (const fact of Object.keys(facts)) {
    if (!t.state.indexes.followers.has(fact)) continue;
    const isKnown = t.agenda.some("factChanged", (work) => "fact" in work && work.fact === fact);
    if (!isKnown) t.agenda.add({ do: "factChanged", fact });
  }
}

function canGrow(value: Value): boolean {
  return typeof value === "string" || (typeof value === "object" && value !== null);
}

/**
 * A release reads a record without the fields that later ones added. Where it writes such a record
 * back as it read it, in a filtered list say, those fields are put back.
 */
function restore(written: Value, read: Value, stored: Value | undefined): Value {
  const originals = new Map<Value, Value>();
  const pair = (seen: Value, original: Value | undefined): void => {
    if (!isComposite(seen) || !isComposite(original)) return;
    originals.set(seen, original);
    for (const [key, part] of Object.entries(seen)) pair(part, original[key]);
  };
  const swap = (value: Value): Value => {
    if (!isComposite(value)) return value;
    if (originals.has(value)) return originals.get(value)!;
    if (Array.isArray(value)) return value.map(swap);
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, swap(part)]));
  };
  pair(read, stored);
  return swap(written);
}

function isComposite(value: Value | undefined): value is Fields {
  return typeof value === "object" && value !== null;
}
