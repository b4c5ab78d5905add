import type { EventPage } from "../../runtime/feed/feed.js";
import type { ByteLimit } from "../../store/feed/event-rows.js";
import type { RowKey } from "../../store/global-id.js";
import type { SeenCase } from "../../store/reads/cases.js";
import {
  type LargeRead,
  type MaybeCut,
  type ValueSelection,
  WHOLE_ROWS,
} from "../../store/reads/large-values.js";
import type { Seen, Table } from "../../store/reads/tables.js";
import { jsonBytes } from "../../values/json-bytes.js";
import type { Access } from "../access/access.js";
import { batched } from "../batched.js";
import type { Context, Services } from "../context.js";
import { type AnswerBudget, answerTooLarge } from "./answer-budget.js";
import type { AskedValues } from "./asked-values.js";
import { withRoomForEditedFacts } from "./event-data.js";

/** A subscription's source holds a row until its client is ready, and so only one this small. */
const SOURCE_BYTES = 16 * 1024;

/** A case has no `caseId`: its `id` is both. */
export interface KeyedRow extends MaybeCut {
  readonly id: number;
  readonly caseId?: number;
}

export function keyOf({ id, caseId = id }: KeyedRow): RowKey {
  return { id, caseId };
}

/** A kind of row that may be large. */
export interface RowKind<Row> {
  readonly values: keyof AskedValues;
  readLarge(context: Context, read: LargeRead): Promise<readonly (Row | null)[]>;
}

export const CASES: RowKind<SeenCase> = {
  values: "ofCases",
  readLarge: ({ store, access }, read) => store.readLargeCases(access, read),
};

export function rowsOf<Name extends Table>(table: Name): RowKind<Seen<Name>> {
  return {
    values: "ofRows",
    readLarge: ({ store, access, asked }, read) =>
      store.readLargeSeen(access, table, read, asked.ofRows),
  };
}

type ReadRows<Row> = (reading: ValueSelection) => Promise<readonly Row[]>;

/** The first of the rows that `read` finds: as many as the answer has room for, and at least one. */
export async function readWithinBudget<Row extends KeyedRow>(
  context: Context,
  kind: RowKind<Row>,
  read: ReadRows<Row>,
): Promise<{ rows: readonly Row[]; isShort: boolean }> {
  const { budget, asked, limits } = context;
  const { rows, cut } = await readSmall(budget, asked[kind.values], read);
  if (rows) return { rows, isShort: false };
  if (!budget) return { rows: await read({ withValues: false, size: "any" }), isShort: false };
  if (!cut) {
    await budget.awaitTurn();
    return readWithinBudget(context, kind, read);
  }
  const large = await budget.readLarge((room) => kind.readLarge(context, { keys: cut, ...room }));
  if (large.length === 0) throw answerTooLarge(limits);
  return { rows: large.filter((row) => row !== null), isShort: large.length < cut.length };
}

/** A function of its own, so that rows which may not be kept are not held during a wait. */
async function readSmall<Row extends KeyedRow>(
  budget: AnswerBudget | undefined,
  withValues: boolean,
  read: ReadRows<Row>,
) {
  const rows = await read({ withValues, size: "small" });
  const bytes = jsonBytes(rows);
  const isLongPage = budget && rows.length > 1 && bytes > budget.pageBytes;
  if (isLongPage || rows.some(({ isCut }) => isCut)) return { cut: rows.map(keyOf) };
  return (budget ? budget.tryKeep(bytes) : bytes <= SOURCE_BYTES) ? { rows } : {};
}

/** `batched`, with a batch for each way of reading. */
export function batchedByReading<Key, Result>(
  read: (
    keys: readonly Key[],
    services: Services,
    access: Access,
    reading: ValueSelection,
  ) => Promise<readonly Result[]>,
): (context: Context, key: Key, reading?: ValueSelection) => Promise<Result> {
  const loaders = new Map<string, (context: Context, key: Key) => Promise<Result>>();
  return (context, key, reading = WHOLE_ROWS) => {
    const name = `${reading.size} ${reading.withValues}`;
    const load =
      loaders.get(name) ?? batched((keys: readonly Key[], ...rest) => read(keys, ...rest, reading));
    loaders.set(name, load);
    return load(context, key);
  };
}

/** A batched look-up of one row, which counts towards the answer that asks for it. */
export function lookUp<Key, Row extends KeyedRow>(
  kind: RowKind<Row>,
  read: (
    keys: readonly Key[],
    services: Services,
    access: Access,
    reading: ValueSelection,
  ) => Promise<readonly (Row | null)[]>,
): (context: Context, key: Key) => Promise<Row | null> {
  const load = batchedByReading(read);
  return async (context, key) => {
    const { rows } = await readWithinBudget(context, kind, async (reading) => {
      const row = await load(context, key, reading);
      return row ? [row] : [];
    });
    return rows[0] ?? null;
  };
}

/** The same for a page of events. */
export async function readEventsWithinBudget(
  { budget }: Context,
  read: (mostBytes: ByteLimit) => Promise<EventPage>,
): Promise<EventPage> {
  const readSmallPage = async () => {
    const page = await read("small");
    const bytes = jsonBytes(page.events);
    return !page.isCut && budget && bytes <= budget.pageBytes && budget.tryKeep(bytes)
      ? page
      : undefined;
  };
  const page = (await readSmallPage()) ?? (await budget!.readLarge(({ wanted }) => read(wanted)));
  return withRoomForEditedFacts(page, budget?.pageBytes ?? Infinity);
}
