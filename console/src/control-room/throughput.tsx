import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { THROUGHPUT, type Period } from "../api/generated";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import { ColumnChart } from "../parts/column-chart";
import { Panel, Tabs } from "../parts/layout";
import { Loaded } from "../parts/loaded";
import { here } from "../shell/route";
import { words } from "./words";

const HOUR = 3600;
const RANGES = [
  { name: "hour", seconds: 120, first: 30 },
  { name: "day", seconds: HOUR, first: 24 },
  { name: "week", seconds: 6 * HOUR, first: 28 },
  { name: "month", seconds: 24 * HOUR, first: 30 },
] as const;

const SERIES = [
  { name: "started", tone: "active", of: (it: Period) => it.started },
  { name: "completed", tone: "good", of: (it: Period) => it.completed },
  { name: "stopped", tone: "bad", of: (it: Period) => it.failed + it.cancelled },
] as const;

/** The last period holds the present, and periods begin on the viewer's own hours and days. */
function startOf(seconds: number, periods: number): Date {
  const [length, offset] = [seconds * 1000, new Date().getTimezoneOffset() * 60_000];
  return new Date((Math.floor((Date.now() - offset) / length) - periods + 1) * length + offset);
}

export function Throughput({ range }: { range: string | null }) {
  const { name, seconds, first } = RANGES.find((it) => it.name === range) ?? RANGES[0];
  const queryKey = [THROUGHPUT, name];
  useFollowing(queryKey, kinds("PROCESS_"));
  const query = useQuery({
    queryKey,
    queryFn: () => request(THROUGHPUT, { from: startOf(seconds, first).toJSON(), seconds, first }),
    placeholderData: keepPreviousData,
    // Time moves the chart on even when nothing happens.
    refetchInterval: 60_000,
  });
  const tabs = RANGES.map((it) => ({
    label: words[it.name],
    href: here({ range: it.name }),
    current: it.name === name,
  }));
  return (
    <Panel
      className="throughput"
      title={words.throughput}
      aside={<Tabs label={words.throughput} tabs={tabs} />}
    >
      <Loaded query={query}>
        {({ throughput }) => (
          <ColumnChart
            series={SERIES.map((it) => ({
              title: words[it.name],
              tone: it.tone,
              values: throughput.map(it.of),
            }))}
            starts={throughput.map(({ from }) => from)}
            format={seconds > HOUR ? { day: "numeric", month: "short" } : { timeStyle: "short" }}
          />
        )}
      </Loaded>
    </Panel>
  );
}
