import { useState } from "react";
import type { ReportRow } from "../api/generated";
import { here } from "../shell/route";
import { common } from "../words/common";
import { addressOfCases } from "./cases-behind";
import type { ReportView } from "./report-view";
import { FORMATS, type Figure, type Label, type Line, type Sheet } from "./sheet";
import { words } from "./words";

const LINES_AT_ONCE = 100;

export function ReportTable({ view, sheet }: { view: ReportView; sheet: Sheet }) {
  const [shown, setShown] = useState(LINES_AT_ONCE);

  function label({ title, text }: Label, row: ReportRow) {
    const opensSteps = view.report === "time" && title === words.workflow;
    return opensSteps ? <a href={here({ name: row.name, cases: null })}>{text(row)}</a> : text(row);
  }

  function figure({ of, unit, cases }: Figure, line: Line) {
    const value = of(line);
    if (value === null) return "—";
    const text = FORMATS[unit](value);
    if (!cases || value === 0) return text;
    return <a href={addressOfCases(view, line[0], cases.outcome)}>{text}</a>;
  }

  return (
    <>
      <div className="scrolling" tabIndex={0} role="group" aria-label={sheet.title}>
        <table className="report-table">
          <thead>
            <tr>
              {sheet.labels.map(({ title }, column) => (
                <th key={column}>{title}</th>
              ))}
              {sheet.figures.map(({ title }, column) => (
                <th key={column} className="figure">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sheet.lines.slice(0, shown).map((line, place) => (
              <tr key={place}>
                {sheet.labels.map((it, column) => (
                  <td key={column}>{label(it, line[0])}</td>
                ))}
                {sheet.figures.map((it, column) => (
                  <td key={column} className="figure">
                    {figure(it, line)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown < sheet.lines.length && (
        <button className="more" onClick={() => setShown(shown + LINES_AT_ONCE)}>
          {common.more}
        </button>
      )}
    </>
  );
}
