import { go, here } from "../shell/route";
import { addDays, dateText, PRESET_DAYS, readPeriod, type Period } from "./period";
import { words } from "./words";

export function PeriodFields({ period: { days, from, to } }: { period: Period }) {
  const last = dateText(to ? addDays(to, -1) : new Date());

  function choose(chosen: string): void {
    const dates = chosen ? { from: null, to: null } : { from: dateText(from), to: last };
    go(here({ days: chosen, ...dates, cases: null }));
  }

  const dateField = (name: "from" | "to", value: string) => (
    <label className="field">
      {words[name]}
      <input
        type="date"
        defaultValue={value}
        onChange={({ target }) => {
          const isWhole = readPeriod(new URLSearchParams({ from: target.value })).days === null;
          if (isWhole) go(here({ [name]: target.value, cases: null }), { replace: true });
        }}
      />
    </label>
  );

  return (
    <>
      <label className="field">
        {words.period}
        <select value={days ?? ""} onChange={({ target }) => choose(target.value)}>
          {PRESET_DAYS.map((it) => (
            <option key={it} value={it}>
              {words.lastDays(it)}
            </option>
          ))}
          <option value="">{words.chosenDates}</option>
        </select>
      </label>
      {days === null && dateField("from", dateText(from))}
      {days === null && dateField("to", last)}
    </>
  );
}
