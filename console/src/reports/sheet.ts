import type { DecisionTable, ReportRow } from "../api/generated";
import type { Json } from "../api/shapes";
import { formatDuration, formatNumber, formatShare, formatTime, plain } from "../words/format";
import { states, toneOf, type Tone } from "../words/states";
import type { ReportView } from "./report-view";
import { words } from "./words";

/* A report's rows, laid out once for its table, its chart and its CSV. */

/** The rows that differ only in their outcome. For a decision, one row. */
export type Line = readonly [ReportRow, ...ReportRow[]];

export interface Label {
  readonly title: string;
  readonly value: (row: ReportRow) => Json;
  readonly text: (row: ReportRow) => string;
}

export interface Figure {
  readonly title: string;
  readonly unit: keyof typeof FORMATS;
  readonly of: (line: Line) => number | null;
  /** It is in the chart. */
  readonly tone?: Tone;
  /** It lists its cases: those of the whole line, or of one outcome. */
  readonly cases?: { readonly outcome?: string };
}

export interface Sheet {
  readonly title: string;
  readonly labels: readonly Label[];
  readonly figures: readonly Figure[];
  readonly lines: readonly Line[];
}

export const FORMATS = { count: formatNumber, ms: formatDuration, share: formatShare };

const OUTCOME_TONES: readonly Tone[] = ["active", "person", "warn", "good"];

function sum(rows: readonly ReportRow[]): number {
  return rows.reduce((total, { count }) => total + count, 0);
}

function countOf(line: Line, ...outcomes: readonly string[]): number {
  return sum(line.filter(({ outcome }) => outcomes.includes(outcome!)));
}

function total(title: string): Figure {
  return { title, unit: "count", of: sum, cases: {} };
}

function ofOutcome(outcome: string, tone: Tone, title = nameOfOutcome(outcome)): Figure {
  return { title, unit: "count", of: (line) => countOf(line, outcome), tone, cases: { outcome } };
}

function nameOfOutcome(outcome: string): string {
  const isState = ["COMPLETED", "FAILED", "CANCELLED", "APPROVE", "CORRECT", "REJECT"].includes(
    outcome,
  );
  return isState ? states[outcome as keyof typeof states] : plain(outcome);
}

function gather(rows: readonly ReportRow[], keyOf: (row: ReportRow) => Json): Map<string, Line> {
  const lines = new Map<string, Line>();
  for (const row of rows) {
    const key = JSON.stringify(keyOf(row));
    lines.set(key, [row, ...(lines.get(key) ?? [])]);
  }
  return lines;
}

/** `tableOf` gives the decision as it is in a release, if the viewer may read that. */
export function sheetOf(
  view: ReportView,
  rows: readonly ReportRow[],
  tableOf: (row: ReportRow) => DecisionTable | undefined,
): Sheet {
  const labels = labelsOf(view, rows);
  const lines = [...gather(rows, (it) => [it.name, it.step, it.period, it.group]).values()];
  const largest = (measure: (line: Line) => number) =>
    lines.toSorted((one, other) => measure(other) - measure(one));
  switch (view.report) {
    case "time": {
      const time = (title: string, field: "meanMs" | "p50Ms" | "p95Ms" | "maxMs", tone?: Tone) =>
        ({ title, unit: "ms", of: ([row]) => row[field], tone }) satisfies Figure;
      const figures: Figure[] = [
        total(words.ended),
        { title: words.overdue, unit: "count", of: ([row]) => row.overdue },
        time(words.mean, "meanMs"),
        time(words.median, "p50Ms", "active"),
        time(words.p95, "p95Ms", "warn"),
        time(words.longest, "maxMs"),
      ];
      const title = view.name ? words.timeOfSteps : words.timeOfWorkflows;
      return { title, labels, figures, lines: largest(([row]) => row.meanMs!) };
    }
    case "overdue": {
      const late = (line: Line) => sum(line) - countOf(line, "OPEN");
      const figures: Figure[] = [
        ofOutcome("OPEN", "bad", words.stillOpen),
        { title: words.endedLate, unit: "count", of: late, tone: "warn" },
        total(words.total),
      ];
      return { title: words.overdueTitle, labels, figures, lines: largest(sum) };
    }
    case "outcomes": {
      const outcomes = [...new Set(rows.map(({ outcome }) => outcome!))].toSorted();
      const named = outcomes.filter((it) => !["COMPLETED", "FAILED", "CANCELLED"].includes(it));
      const toneFor = (it: string) =>
        named.includes(it) ? OUTCOME_TONES[named.indexOf(it) % OUTCOME_TONES.length]! : toneOf(it);
      const figures = [...outcomes.map((it) => ofOutcome(it, toneFor(it))), total(words.total)];
      return { title: words.outcomesTitle, labels, figures, lines };
    }
    case "reviews": {
      const decisions = ["APPROVE", "CORRECT", "REJECT"];
      const corrected = (line: Line) => {
        const decided = countOf(line, ...decisions);
        return decided === 0 ? null : countOf(line, "CORRECT") / decided;
      };
      const figures: Figure[] = [
        ...decisions.map((it) => ofOutcome(it, toneOf(it))),
        total(words.ended),
        { title: words.correctedShare, unit: "share", of: corrected },
      ];
      const ordered = largest((line) => countOf(line, "CORRECT"));
      return { title: words.reviewsTitle, labels, figures, lines: ordered };
    }
    case "decisions":
      return decisionSheet(labels, rows, tableOf);
  }
}

function labelsOf({ groupBy, division }: ReportView, [first]: readonly ReportRow[]): Label[] {
  const named = (title: string, field: "name" | "step"): Label[] =>
    first?.[field] ? [{ title, value: (it) => it[field], text: (it) => plain(it[field]!) }] : [];
  const labels = [...named(words.workflow, "name"), ...named(words.step, "step")];
  if (division) {
    const text = ({ period }: ReportRow) => formatTime(period!, division.format);
    labels.push({ title: words.begins, value: (it) => it.period, text });
  }
  if (groupBy) {
    const text = ({ group }: ReportRow) =>
      (typeof group === "string" ? group : group !== null && JSON.stringify(group)) || "—";
    labels.push({ title: plain(groupBy), value: (it) => it.group, text });
  }
  return labels;
}

/** A row that never fired is the most telling, so each version is listed whole. */
function decisionSheet(
  groups: readonly Label[],
  rows: readonly ReportRow[],
  tableOf: (row: ReportRow) => DecisionTable | undefined,
): Sheet {
  const keyOf = ({ version, group }: ReportRow) => [version, group];
  const tables = gather(rows, keyOf);
  const lines = [...tables.values()].flatMap((fired) => {
    const numbers = tableOf(fired[0])?.rows.map((_, index) => String(index + 1)) ?? [];
    const unfired = numbers
      .filter((number) => !fired.some(({ outcome }) => outcome === number))
      .map((outcome) => ({ ...fired[0], outcome, count: 0 }));
    const place = ({ outcome }: ReportRow) => Number(outcome) || Infinity;
    return [...fired, ...unfired].toSorted((a, b) => place(a) - place(b)).map((it): Line => [it]);
  });
  const rule = (row: ReportRow) => {
    const shown = tableOf(row)?.rows[Number(row.outcome) - 1];
    return shown ? `${shown.cells.join(", ")} → ${shown.result}` : "";
  };
  const version: Label = {
    title: words.version,
    value: (it) => it.version,
    text: (it) => `v${it.version}`,
  };
  const labels: Label[] = [
    ...(rows.some((it) => it.version !== rows[0]!.version) ? [version] : []),
    ...groups,
    {
      title: words.row,
      value: (it) => it.outcome,
      text: ({ outcome }) => (outcome === "NONE" ? words.noRow : words.rowNumber(outcome!)),
    },
    ...(rows.some(tableOf) ? [{ title: words.rule, value: rule, text: rule }] : []),
  ];
  const share = ([row]: Line) => row.count / sum(tables.get(JSON.stringify(keyOf(row)))!);
  const figures: Figure[] = [
    { ...total(words.fired), tone: "active" },
    { title: words.share, unit: "share", of: share },
  ];
  return { title: words.decisionsTitle, labels, figures, lines };
}

export function nameOf({ labels }: Sheet, [row]: Line): string {
  return labels
    .map(({ text }) => text(row))
    .filter(Boolean)
    .join(" · ");
}
