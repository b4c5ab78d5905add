import { ColumnChart, Legend } from "../parts/column-chart";
import { formatNumber } from "../words/format";
import type { Division } from "./period";
import { FORMATS, nameOf, type Sheet } from "./sheet";
import { words } from "./words";

const MOST_BARS = 12;

/** The table below it has the same figures, for those who cannot see it. */
export function ReportChart({ sheet, division }: { sheet: Sheet; division: Division | undefined }) {
  const drawn = sheet.figures.flatMap(({ tone, ...figure }) => (tone ? [{ ...figure, tone }] : []));
  if (division) {
    const series = drawn.map(({ title, tone, of }) => ({
      title,
      tone,
      values: division.starts.map((start) =>
        sheet.lines.reduce((sum, it) => sum + (it[0].period === start ? of(it)! : 0), 0),
      ),
    }));
    return <ColumnChart series={series} starts={division.starts} format={division.format} />;
  }
  const lines = sheet.lines.slice(0, MOST_BARS);
  const top = Math.max(1, ...lines.flatMap((line) => drawn.map(({ of }) => of(line) ?? 0)));
  return (
    <figure className="bar-chart">
      <figcaption className="line">
        <Legend series={drawn} />
        {lines.length < sheet.lines.length && (
          <span className="quiet">
            {words.firstOf(lines.length, formatNumber(sheet.lines.length))}
          </span>
        )}
      </figcaption>
      {lines.map((line, place) => (
        <div key={place} aria-hidden>
          <span title={nameOf(sheet, line)}>{nameOf(sheet, line)}</span>
          <div>
            {drawn.map(({ title, tone, unit, of }) => (
              <p key={title} data-tone={tone}>
                <i style={{ width: `calc((100% - 5rem) * ${(of(line) ?? 0) / top})` }} />
                {FORMATS[unit](of(line) ?? 0)}
              </p>
            ))}
          </div>
        </div>
      ))}
    </figure>
  );
}
