import type { Outline } from "../api/generated";
import type { Heat } from "../graph/step-heat";
import { readPeriod } from "../reports/period";
import { PeriodFields } from "../reports/period-fields";
import { useReport } from "../reports/use-report";
import { words } from "../reports/words";
import { go, here, route } from "../shell/route";
import { useStore } from "../store";

export type Colouring = ReturnType<typeof useColouring>;

/** What the address asks the graph to be coloured by, with its figures. */
export function useColouring({ kind, name }: Outline, isOffered: boolean) {
  const { query } = useStore(route);
  const asked = (["time", "traffic"] as const).find((it) => it === query.get("colour"));
  const by = isOffered ? asked : undefined;
  const period = readPeriod(query);
  const within = { from: period.from.toJSON(), to: period.to?.toJSON() };
  const isProcess = kind === "process";
  const ended = useReport(
    isProcess
      ? { of: "WORKFLOWS", process: name, by: ["NAME"], ...within }
      : { of: "TASKS", name, by: ["STEP"], ...within },
    by !== undefined,
  );
  const hasOutcomes = by === "traffic" && !isProcess;
  const outcomes = useReport({ of: "OUTCOMES", name, by: ["OUTCOME"], ...within }, hasOutcomes);
  const steps = [
    ...(ended.data ?? []).map((it) => ({ ...it, step: it.step ?? `workflow ${it.name}` })),
    ...(outcomes.data ?? []).map((it) => ({ ...it, step: `outcome ${it.outcome}` })),
  ];
  const heat: Heat | undefined = by && { by, steps };
  const error = by && (ended.error ?? outcomes.error);
  return {
    period,
    heat,
    remark: error?.message ?? (by && ended.data && steps.length === 0 && words.nothing),
  };
}

export function ColourChoice({ colouring: { period, heat, remark } }: { colouring: Colouring }) {
  return (
    <div className="line colouring">
      <label className="field">
        {words.colourBy}
        <select
          value={heat?.by ?? ""}
          onChange={({ target }) => go(here({ colour: target.value }))}
        >
          <option value="">{words.openNow}</option>
          <option value="time">{words.meanTime}</option>
          <option value="traffic">{words.traffic}</option>
        </select>
      </label>
      {heat && <PeriodFields period={period} />}
      {remark && <span className="quiet">{remark}</span>}
    </div>
  );
}
