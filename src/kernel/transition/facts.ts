import type { CaseType, Role } from "../../ir/definition.js";
import { equal } from "../../values/equal.js";
import { own } from "../../values/fields.js";
import { limitName } from "../../values/limits.js";
import { remember } from "../../values/per-type.js";
import { Refusal } from "../../values/refusal.js";
import { isLargerThan, sizeOf } from "../../values/size-of.js";
import { bytesAddedBy, innerItemsCopiedBy, isLarge, valueEdits } from "../../values/value-edits.js";
import type { Fields, Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { EventData } from "../events.js";
import type { LinkedRelease } from "../outcome.js";
import type { Attribution } from "../rows.js";
import { factsAs, toStore } from "./conformed-facts.js";
import { POINTER_BYTES, type Transition } from "./transition.js";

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

/** Throws a `Refusal` if a value breaks a rule of its type or the facts outgrow their limit. */
export function writeFacts(
  t: Transition,
  release: LinkedRelease,
  written: Fields,
  source: Attribution,
  audit: Pick<EventData["FACTS_CHANGED"], "rule" | "reason">,
): void {
  const row = t.state.case;
  const caseType = release.linked.get("case", row.type);
  const read = factsAs(release, row);
  const isOwn = row.ledger.release === release.number;
  const facts: Record<string, Value> = {};
  const versions: Record<string, number> = {};
  let newBytes = 0;
  for (const { name, type } of caseType.fields) {
    const [before, value] = [read[name]!, written[name]!];
    if (!Object.hasOwn(written, name) || equal(value, before)) continue;
    release.linked.validate(type, value, t.now, before);
    facts[name] = isOwn ? value : toStore(value, { stored: own(row.facts, name), read: before });
    newBytes += isLarge(before) ? bytesNotShared(before, value) : sizeOf(value);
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
  t.emitFacts(source, Object.assign({ facts }, audit), newBytes);
  for (const id of t.state.tables.processes.keys()) t.agenda.add({ do: "rules", id });
  for (const fact of Object.keys(facts)) {
    if (!t.state.indexes.followers.has(fact)) continue;
    const isKnown = t.agenda.some("factChanged", (work) => "fact" in work && work.fact === fact);
    if (!isKnown) t.agenda.add({ do: "factChanged", fact });
  }
}

function bytesNotShared(before: Value, value: Value): number {
  const edits = valueEdits(before, value, Object.is);
  return bytesAddedBy(edits) + innerItemsCopiedBy(edits, before) * POINTER_BYTES;
}

function canGrow(value: Value): boolean {
  return typeof value === "string" || (typeof value === "object" && value !== null);
}
