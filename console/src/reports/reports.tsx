import "./reports.css";
import { useQueries } from "@tanstack/react-query";
import { Download, RefreshCw } from "lucide-react";
import { csvLine, inertCell } from "../../../src/spreadsheets/csv/csv-line";
import { REPORT_NAMES, type ReportRow } from "../api/generated";
import { outlinesQuery } from "../api/outlines";
import { kinds, useLive } from "../api/use-live";
import { PageHeader, Panel, Tabs } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { saveCsv } from "../parts/save-csv";
import { go, here, href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { CasesBehind } from "./cases-behind";
import { PeriodFields } from "./period-fields";
import { ReportChart } from "./report-chart";
import { ReportTable } from "./report-table";
import { NO_GROUP, readView, REPORTS, type ReportView } from "./report-view";
import { sheetOf, type Sheet } from "./sheet";
import { useReport } from "./use-report";
import { words } from "./words";

export default function Reports(route: Route) {
  const { caseTypes } = useSession();
  const names = useLive(REPORT_NAMES, {}, kinds("RELEASE_DEPLOYED"));
  const view = readView(route, names.data?.reportNames ?? [], caseTypes);
  const { days, from, to } = Object.fromEntries(route.query);
  const tabs = REPORTS.map((report) => ({
    label: words[report],
    href: href(["reports", report], { days, from, to }),
    current: report === view.report,
  }));
  return (
    <>
      <PageHeader title={words.title} aside={<Tabs label={words.title} tabs={tabs} />} />
      <Loaded query={names}>
        {() =>
          view.report === "decisions" && !view.name ? (
            <Empty>{words.noDecisions}</Empty>
          ) : (
            <>
              <Choices view={view} />
              <Report view={view} chosen={route.query.get("cases")} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Choices({ view }: { view: ReportView }) {
  const { report, choices, name, facts, groupBy } = view;
  const [label, all] =
    report === "decisions"
      ? [words.decision]
      : report === "outcomes"
        ? [words.processOrWorkflow, words.allProcesses]
        : [words.workflow, words.allWorkflows];
  const options = (known: readonly string[], chosen: string | undefined) =>
    [...new Set([...known, chosen ?? []].flat())].map((it) => (
      <option key={it} value={it}>
        {plain(it)}
      </option>
    ));
  return (
    <div className="line">
      <PeriodFields period={view.period} />
      <label className="field">
        {label}
        <select
          value={name ?? ""}
          onChange={({ target }) => go(here({ name: target.value, cases: null }))}
        >
          {all && <option value="">{all}</option>}
          {options(
            choices.map((it) => it.name),
            name,
          )}
        </select>
      </label>
      <label className="field">
        {words.groupBy}
        <select
          value={groupBy ?? NO_GROUP}
          onChange={({ target }) => go(here({ by: target.value, cases: null }))}
        >
          <option value={NO_GROUP}>{words.noGroup}</option>
          {options(facts, groupBy)}
        </select>
      </label>
    </div>
  );
}

function Report({ view, chosen }: { view: ReportView; chosen: string | null }) {
  const query = useReport(view.variables);
  const rows = query.data ?? [];
  const releases = [...new Set(rows.flatMap(({ releaseNumber }) => releaseNumber ?? []))];
  const outlines = useQueries({ queries: releases.map(outlinesQuery) });
  const tableOf = ({ releaseNumber }: ReportRow) =>
    outlines[releases.indexOf(releaseNumber!)]?.data?.release?.outlines.find(
      (it) => it.table && it.name === view.name,
    )?.table ?? undefined;
  const sheet = sheetOf(view, rows, tableOf);
  const actions = (
    <>
      <button className="small" disabled={query.isFetching} onClick={() => void query.refetch()}>
        <RefreshCw /> {words.refresh}
      </button>
      <button className="small" disabled={rows.length === 0} onClick={() => save(view, sheet)}>
        <Download /> {words.exportCsv}
      </button>
    </>
  );
  return (
    <div className="report">
      <Panel title={sheet.title} aside={actions}>
        <Loaded query={query}>
          {() =>
            rows.length === 0 ? (
              <Empty>{words.nothing}</Empty>
            ) : (
              <>
                <ReportChart sheet={sheet} division={view.division} />
                <ReportTable view={view} sheet={sheet} />
              </>
            )
          }
        </Loaded>
      </Panel>
      {chosen && <CasesBehind view={view} sheet={sheet} chosen={chosen} />}
    </div>
  );
}

function save({ report, name }: ReportView, { labels, figures, lines }: Sheet): void {
  const header = [
    ...labels.map(({ title }) => title),
    ...figures.map(({ title, unit }) => (unit === "ms" ? `${title} (ms)` : title)),
  ];
  const cells = lines.map((line) => [
    ...labels.map(({ value }) => value(line[0])),
    ...figures.map(({ of, unit }) => {
      const value = of(line);
      return value && Number(value.toFixed(unit === "share" ? 4 : 0));
    }),
  ]);
  const text = [header, ...cells].map((line) => csvLine(line.map(inertCell)));
  saveCsv(name ? `${report}-${name}` : report, text);
}
