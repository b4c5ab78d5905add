import { setImmediate as nextTurn } from "node:timers/promises";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { isUnchanged, type RowChanges, rowChanges } from "../../rules/tables/row-changes.js";
import { type CheckedRows, RowChecker } from "../../rules/tables/row-checker.js";
import { SAMPLE_VERSION } from "../../rules/tables/table-version.js";
import type { SpreadsheetOptions } from "../../spreadsheets/options.js";
import { packRows } from "../../store/tables/packed-rows.js";
import { writeTableVersion } from "../../store/tables/write-version.js";
import { checkSize } from "../../values/check-size.js";
import { Mismatch } from "../../values/mismatch.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { Feed } from "../feed/feed.js";
import { findTable, readTable, type TableServices } from "./find-table.js";

export interface LoadOptions {
  readonly table: string;
  /** The version that must be in force; 0 for none. */
  readonly expectedVersion?: number | null | undefined;
  readonly dryRun?: boolean | null | undefined;
  readonly allowEmpty?: boolean | null | undefined;
  readonly reason?: string | null | undefined;
}

export type RowSource =
  | { readonly from: "list"; readonly rows: unknown }
  | { readonly from: "file"; readonly bytes: Uint8Array; readonly options: SpreadsheetOptions }
  | { readonly from: "version"; readonly version: number };

export interface LoadRequest extends LoadOptions {
  readonly tenant: string;
  readonly actor: string;
  readonly source: RowSource;
}

export interface LoadCounts {
  /** The one now in force: after a dry run or the same rows again, the old one. 0 is none. */
  readonly version: number;
  readonly rows: number;
  readonly added: number;
  readonly changed: number;
  readonly removed: number;
}

const ROWS_IN_A_TURN = 2000;

/** Replaces all the rows of a table, or throws a `Refusal` and changes nothing. */
export async function loadTable(
  services: TableServices & { readonly feed: Pick<Feed, "committed"> },
  request: LoadRequest,
): Promise<{ counts: LoadCounts; changes: RowChanges }> {
  const { database, engine, feed } = services;
  const { tenant, actor, source, expectedVersion } = request;
  let checked: (CheckedRows & { release: LinkedRelease }) | undefined;

  // It goes round again only if a deploy or another load has committed meanwhile.
  for (;;) {
    const release = await engine.releases.refresh(tenant);
    const table = findTable(release, request.table);
    const { name } = table.definition;
    const newest = (await engine.tables.newest(tenant, [name])).get(name);
    const last = newest?.number === SAMPLE_VERSION ? undefined : newest;
    const inForce = last?.number ?? 0;
    if ((expectedVersion ?? inForce) !== inForce) {
      const message = `Version ${expectedVersion} of ${name} was expected, and version ${inForce} is in force`;
      throw new Refusal("CONFLICT", message, ["expectedVersion"]);
    }
    if (!checked || checked.release !== release) {
      checked = { ...(await checkRows(services, request, release!, name)), release: release! };
    }

    const { shape, rows, indexes } = checked;
    const changes = rowChanges(table.definition, last ? table.rowsOf(last) : [], rows);
    const { added, changed, removed } = changes;
    const counts = {
      rows: rows.length,
      added: added.length,
      changed: changed.length,
      removed: removed.length,
    };
    if (request.dryRun || (last && isUnchanged(changes))) {
      return { counts: { version: inForce, ...counts }, changes };
    }

    const { content, sha256 } = await packRows(rows);
    const key = { tenant, name, version: inForce + 1, sha256 };
    const commitId = await writeTableVersion(database, {
      ...key,
      ...counts,
      release: checked.release.number,
      shape,
      content,
      restoredFrom: source.from === "version" ? source.version : null,
      loadedBy: actor,
      reason: request.reason?.trim() ? cleanText(request.reason, Infinity) : null,
    });
    if (commitId === undefined) continue;
    feed.committed(commitId, ["TABLE_LOADED"]);
    await engine.tables.loaded(key, { number: key.version, shape, rows, indexes });
    return { counts: { version: key.version, ...counts }, changes };
  }
}

async function checkRows(
  services: TableServices,
  { tenant, source, allowEmpty, reason }: LoadRequest,
  { linked }: LinkedRelease,
  name: string,
): Promise<CheckedRows> {
  checkSize(reason, linked.limits);
  const checker = new RowChecker(linked, name, services.engine.now());
  if (source.from === "list") {
    await addList(checker, source.rows);
  } else if (source.from === "file") {
    const { addFile } = await import("../../rules/tables/table-file.js");
    await addFile(checker, source.bytes, source.options);
  } else {
    const earlier = await readTable(services, tenant, name, source.version);
    await addList(checker, checker.table.rowsOf(earlier));
  }
  const checked = checker.finishOrRefuse();
  if (checked.rows.length > 0 || allowEmpty || source.from === "version") return checked;
  const message = `There are no rows, which would leave ${name} empty. If that is meant, give --allow-empty (\`allowEmpty\`)`;
  throw new Refusal("BAD_USER_INPUT", message, ["rows"]);
}

async function addList(checker: RowChecker, rows: unknown): Promise<void> {
  if (!Array.isArray(rows))
    throw Mismatch.expected("a list of rows", rows).within("rows").toRefusal();
  checker.expect(rows.length);
  for (const [at, row] of rows.entries()) {
    checker.add(at + 1, row);
    if ((at + 1) % ROWS_IN_A_TURN === 0) await nextTurn();
  }
}
