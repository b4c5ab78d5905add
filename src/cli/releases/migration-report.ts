import type { MigrationNote } from "../../kernel/outcome.js";
import { NoteCounts } from "../../runtime/migration/note-counts.js";
import { counted } from "../terminal/output.js";

export interface Migration {
  readonly processInstanceId: string;
  readonly version: number;
  readonly state: "READY" | "BLOCKED" | "MIGRATED" | "CONFLICT";
  readonly blockers: readonly MigrationNote[];
  readonly effects: readonly MigrationNote[];
}

/** Totals, and each cause once, so that its size does not depend on the number of instances. */
export class Report {
  readonly totals = { ready: 0, migrated: 0, blocked: 0, conflict: 0, ended: 0 };
  readonly blockers = new NoteCounts();
  readonly effects = new NoteCounts();
  instances = 0;

  constructor(
    private readonly process: string,
    private readonly toRelease: number,
  ) {}

  add(migrations: readonly Migration[]): void {
    for (const { state, blockers, effects } of migrations) {
      const hasEnded = blockers.some(({ code }) => code === "ENDED");
      this.instances++;
      this.totals[hasEnded ? "ended" : (state.toLowerCase() as Lowercase<typeof state>)]++;
      if (state === "BLOCKED") this.blockers.add(blockers);
      this.effects.add(effects);
    }
  }

  summary() {
    const { process, toRelease, totals, blockers, effects } = this;
    const notes = { blockers: blockers.commonestFirst(), effects: effects.commonestFirst() };
    return { process, toRelease, ...totals, ...notes };
  }

  describe(isApplied: boolean): string {
    const { process: name, toRelease: release } = this;
    if (this.instances === 0)
      return `No live instance of ${name} is on a release other than ${release}.`;
    const { ready, migrated, blocked, conflict, ended } = this.totals;
    const tallies = [
      isApplied ? `${migrated} migrated` : `${ready} ready`,
      `${blocked} blocked`,
      ...(conflict > 0 ? [`${conflict} kept changing (run this again)`] : []),
      ...(ended > 0 ? [`${ended} ended meanwhile`] : []),
    ];
    return [
      `${name} to release ${release}: ${tallies.join(", ")}.`,
      ...section("Blockers:", this.blockers),
      ...section("Effects:", this.effects),
    ].join("\n");
  }
}

function section(title: string, counts: NoteCounts): string[] {
  const lines = counts
    .commonestFirst()
    .map((it) => `  ${counted(it.instances, "instance")}: ${it.message}`);
  return lines.length > 0 ? [title, ...lines] : [];
}
