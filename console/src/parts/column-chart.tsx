import "./column-chart.css";
import { formatNumber, formatTime } from "../words/format";
import type { Tone } from "../words/states";

interface Series {
  readonly title: string;
  readonly tone: Tone;
  /** One for each period. */
  readonly values: readonly number[];
}

interface Props {
  readonly series: readonly Series[];
  /** When each period begins. */
  readonly starts: readonly string[];
  readonly format: Intl.DateTimeFormatOptions;
}

const MOST_LABELS = 4;

/** The least round number that is no lower, and whose half is whole. */
function ceilingOf(highest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return [2, 4, 6, 8, 10].map((times) => times * unit).find((it) => it >= highest)!;
}

export function Legend(props: { series: readonly (Omit<Series, "values"> & Partial<Series>)[] }) {
  return (
    <ul className="legend line">
      {props.series.map(({ title, tone, values }) => (
        <li key={title} data-tone={tone}>
          {title}
          {values && <strong>{formatNumber(values.reduce((sum, it) => sum + it, 0))}</strong>}
        </li>
      ))}
    </ul>
  );
}

export function ColumnChart({ series, starts, format }: Props) {
  const top = ceilingOf(Math.max(0, ...series.flatMap(({ values }) => values)));
  const labelEvery = Math.ceil(starts.length / MOST_LABELS);
  const describe = (start: string, index: number) => [
    formatTime(start),
    ...series.map(({ title, values }) => `${title}: ${formatNumber(values[index]!)}`),
  ];
  return (
    <figure className="chart">
      <figcaption>
        <Legend series={series} />
      </figcaption>
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{formatNumber(value)}</span>
        ))}
      </div>
      <div className="bars" aria-hidden>
        {starts.map((start, index) => (
          <div key={start} title={describe(start, index).join("\n")}>
            {series.map(({ title, tone, values }) => (
              <i
                key={title}
                data-tone={tone}
                style={{ height: `${(100 * values[index]!) / top}%` }}
              />
            ))}
            {index % labelEvery === 0 && <span>{formatTime(start, format)}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}
