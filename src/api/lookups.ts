import { addressCase } from "../kernel/messages/address.js";
import { addressValue } from "../kernel/messages/address-value.js";
import { VALUE_CASE } from "../kernel/messages/by-index.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import type { CaseAddress, Id } from "../kernel/rows.js";
import { retryWhileUnavailable } from "../runtime/retry.js";
import { parseGlobalId, type NodeType, type RowKey } from "../store/global-id.js";
import type { SeenCase } from "../store/reads/cases.js";
import type { Seen, Table } from "../store/reads/tables.js";
import { Refusal } from "../values/refusal.js";
import type { Access } from "./access/access.js";
import { requireName } from "./access/names.js";
import { ALL_VALUES } from "./answers/asked-values.js";
import { CASES, lookUp, rowsOf } from "./answers/budgeted-reads.js";
import type { Context } from "./context.js";

/* Each of these gives null alike for what does not exist and for what the caller may not see. */

const OUTAGE_WAIT_MS = 60_000;

type Load<Name extends Table> = (context: Context, key: RowKey) => Promise<Seen<Name> | null>;

function loaderOf<Name extends Table>(table: Name): Load<Name> {
  const load = lookUp(rowsOf(table), (keys: readonly RowKey[], { store }, access, reading) =>
    store.readRows(access, table, keys, reading),
  );
  return (context, { caseId, id }) => load(context, { caseId, id });
}

export const loadProcess = loaderOf("processes");
export const loadWorkflow = loaderOf("workflows");
export const loadTask = loaderOf("tasks");
export const loadDispatch = loaderOf("dispatches");
export const loadDelivery = loaderOf("deliveries");
export const loadAlert = loaderOf("alerts");

/** These two give the facts only if the operation asks for facts. */
export const loadCase = lookUp(CASES, (ids: readonly Id[], { store }, access, reading) =>
  store.readCasesById(access, ids, reading),
);
export const loadCaseAt = lookUp(
  CASES,
  (addresses: readonly CaseAddress[], { store }, access, reading) =>
    store.readCasesAt(access, addresses, reading),
);

/** For a resolver that needs the facts, whatever the operation asks for. */
export function loadCaseWithFacts(context: Context, id: Id): Promise<SeenCase | null> {
  return loadCase({ ...context, asked: ALL_VALUES }, id);
}

/** A subscription's source leaves out large facts. They are read when their item is answered. */
export async function withAskedFacts(context: Context, row: SeenCase): Promise<SeenCase | null> {
  if (row.facts || !context.asked.ofCases) return row;
  // Otherwise an earlier item could show a later version.
  await context.budget?.awaitEarlierItems();
  return retryWhileUnavailable(
    () => loadCase(context, row.id),
    AbortSignal.timeout(OUTAGE_WAIT_MS),
  );
}

/** The row that a global id names, if the id is of one of these types. */
export async function byId<Name extends Table>(
  context: Context,
  load: Load<Name>,
  id: string,
  ...types: readonly NodeType[]
): Promise<Seen<Name> | null> {
  const key = parseGlobalId(id);
  return key && types.includes(key.type) ? load(context, key) : null;
}

/** For what must be there: what a mutation names, or what a field may not leave null. */
export function found<Found>(value: Found | null | undefined, noun: string): Found {
  if (value === null || value === undefined) {
    throw new Refusal("NOT_FOUND", `there is no such ${noun}`);
  }
  return value;
}

/** The release that a stored row is pinned to. */
export async function releaseOf(
  { engine, access }: Context,
  number: number,
): Promise<LinkedRelease> {
  return found(await engine.releases.get(access.tenant, number), "release");
}

/** The key made canonical. For a type that the caller cannot see, no error may tell that it exists. */
export function addressOf(access: Access, type: string, key: readonly string[]): CaseAddress {
  requireName(access, "case", type, ["type"]);
  const { release } = access;
  if (release && type === VALUE_CASE && access.readsAll) return addressValue(release, key);
  const isKnown = release?.linked.find("case", type) && access.seesCaseType(type);
  return release && isKnown ? addressCase(release, type, key) : { type, key };
}

/** What a key names under the type, or else under each type that it fits. */
export function addressesOf(
  access: Access,
  type: string | null | undefined,
  key: readonly string[],
): CaseAddress[] {
  if (typeof type === "string") return [addressOf(access, type, key)];
  return (access.release?.linked.all("case") ?? []).flatMap(({ name }) => {
    try {
      return access.seesCaseType(name) ? [addressOf(access, name, key)] : [];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}

/** A router runs as a process for each thread, which is no part of anyone's business. */
export function routersOf({ access }: Context): string[] {
  return access.release?.linked.all("router").map(({ name }) => name) ?? [];
}
