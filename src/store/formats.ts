import { MIGRATIONS } from "../../migrations/index.js";
import { IR_FORMAT } from "../ir/definition.js";
import type { Release } from "../ir/release.js";
import { Refusal } from "../values/refusal.js";

/** The builds before such a migration cannot use the database after it. */
export function isBreaking(migrationName: string): boolean {
  return migrationName.startsWith("Breaking");
}

export const LAST_BREAKING_MIGRATION = MIGRATIONS.map(({ name }) => name).findLast(isBreaking);

/**
 * Each commit marks its case with this. Raise it whenever this build stores something in a case
 * that the build before it would misread, or would fail to keep up to date.
 */
export const CASE_FORMAT = 1;

/** The highest format of each kind that this build reads. It reads all lower ones too. */
export const FORMATS = { ir: IR_FORMAT, case: CASE_FORMAT };

export type FormatKind = keyof typeof FORMATS;

/** A newer build has written a release or a case, and only such a build may use it. */
export class NewerFormat extends Refusal {
  constructor(
    readonly kind: FormatKind,
    readonly format: number,
    subject: string,
  ) {
    super(
      "UNAVAILABLE",
      `${subject} was written by a newer version of Waybill, in format ${format}. This process ` +
        `reads up to format ${FORMATS[kind]}. It is safe to try again on an upgraded process.`,
    );
  }
}

export function checkFormatOf({ number, program: { format } }: Release): void {
  if (format > IR_FORMAT) throw new NewerFormat("ir", format, `Release ${number}`);
}
