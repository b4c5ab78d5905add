import { useEffect, useRef } from "react";
import { REPORT_CASES, type ReportRow } from "../api/generated";
import { usePaged } from "../api/use-live";
import { CaseRow } from "../cases/case-row";
import { Panel } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { here } from "../shell/route";
import type { ReportView } from "./report-view";
import { nameOf, type Line, type Sheet } from "./sheet";
import { words } from "./words";

function keyOf({ report }: ReportView, row: ReportRow, outcome: string | undefined): string {
  const { name, step, period, group, version } = row;
  return JSON.stringify([
    name,
    step,
    period,
    group,
    version,
    report === "decisions" ? row.outcome : outcome,
  ]);
}

/** Of a line's cases, or of those with one outcome. */
export function addressOfCases(
  view: ReportView,
  row: ReportRow,
  outcome: string | undefined,
): string {
  return here({ cases: keyOf(view, row, outcome) });
}

/** The cases of the figure that the address names, if the sheet has it. */
export function CasesBehind(props: { view: ReportView; sheet: Sheet; chosen: string }) {
  const { view, sheet, chosen } = props;
  for (const line of sheet.lines) {
    for (const { title, cases } of sheet.figures) {
      if (!cases || keyOf(view, line[0], cases.outcome) !== chosen) continue;
      const outcome = view.report === "decisions" ? line[0].outcome : cases.outcome;
      const name = `${nameOf(sheet, line)} · ${title}`;
      return <List key={chosen} view={view} line={line} outcome={outcome} title={name} />;
    }
  }
  return null;
}

interface ListProps {
  readonly view: ReportView;
  readonly line: Line;
  readonly outcome: string | null | undefined;
  readonly title: string;
}

function List({ view, line: [row], outcome, title }: ListProps) {
  const { of, name, from, to, groupBy, periods = [] } = view.variables;
  const variables = {
    of,
    name: row.name ?? name,
    step: row.step,
    outcome,
    version: row.version,
    from: row.period ?? from,
    to: (row.period && periods[periods.indexOf(row.period) + 1]) ?? to,
    groupBy,
    group: row.group,
  };
  const query = usePaged(REPORT_CASES, variables, () => false);
  const close = useRef<HTMLAnchorElement>(null);
  // Where there is no room beside the table, the list is below it and may be out of sight.
  useEffect(() => close.current?.focus(), []);
  return (
    <Panel
      className="cases-behind"
      title={words.casesBehind(title)}
      aside={
        <a ref={close} href={here({ cases: null })}>
          {words.close}
        </a>
      }
    >
      <PagedRows query={query} empty={words.noCases}>
        {(listed) => <CaseRow listed={listed} />}
      </PagedRows>
    </Panel>
  );
}
