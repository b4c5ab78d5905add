import type { Period } from "../api/generated";
import { formatNumber, formatTime } from "../words/format";
import { words } from "./words";

const SERIES = [
  { name: "started", tone: "active", of: (it: Period) => it.started },
  { name: "completed", tone: "good", of: (it: Period) => it.completed },
  { name: "stopped", tone: "bad", of: (it: Period) => it.failed + it.cancelled },
] as const;

const LABEL_EVERY = 8;

/** The least round number that is no lower, and whose half is whole. */
function ceilingOf(highest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return [2, 4, 6, 8, 10].map((times) => times * unit).find((it) => it >= highest)!;
}

export function Chart({ periods, byDate }: { periods: readonly Period[]; byDate: boolean }) {
  const top = ceilingOf(Math.max(...SERIES.flatMap(({ of }) => periods.map(of))));
  const label: Intl.DateTimeFormatOptions = byDate
    ? { day: "numeric", month: "short" }
    : { timeStyle: "short" };
  return (
    <figure className="chart">
      <figcaption>
        <ul className="legend line">
          {SERIES.map(({ name, tone, of }) => (
            <li key={name} data-tone={tone}>
              {words[name]}
              <strong>{formatNumber(periods.reduce((sum, it) => sum + of(it), 0))}</strong>
            </li>
          ))}
        </ul>
      </figcaption>
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{formatNumber(value)}</span>
        ))}
      </div>
      <div className="bars" aria-hidden>
        {periods.map((period, index) => (
          <div key={period.from} title={describe(period)}>
            {SERIES.map(({ name, tone, of }) => (
              <i key={name} data-tone={tone} style={{ height: `${(100 * of(period)) / top}%` }} />
            ))}
            {index % LABEL_EVERY === 1 && <span>{formatTime(period.from, label)}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}

function describe(period: Period): string {
  const lines = SERIES.map(({ name, of }) => `${words[name]}: ${formatNumber(of(period))}`);
  return [formatTime(period.from), ...lines].join("\n");
}
