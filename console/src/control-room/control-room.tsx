import "./control-room.css";
import { PageHeader } from "../parts/layout";
import { clock } from "../parts/time";
import type { Route } from "../shell/route";
import { useSession } from "../shell/session";
import { useStore } from "../store";
import { formatTime } from "../words/format";
import { LatestCases, OpenAlerts, Overdue, UnknownDeliveries } from "./lists";
import { Processes, useProcessCounts } from "./processes";
import { Throughput } from "./throughput";
import { Tiles } from "./tiles";
import { words } from "./words";

export function ControlRoom({ query }: Route) {
  const { seesWork } = useSession();
  const counts = useProcessCounts();
  return (
    <>
      <PageHeader title={words.title} aside={<Clock />} />
      <Tiles counts={counts.data?.processCounts} />
      <div className="board">
        <Throughput range={query.get("range")} />
        <Processes query={counts} />
      </div>
      <div className="board lists">
        <LatestCases />
        {seesWork && <OpenAlerts />}
        {seesWork && (
          <div className="column">
            <Overdue />
            <UnknownDeliveries />
          </div>
        )}
      </div>
    </>
  );
}

function Clock() {
  const now = useStore(clock);
  return (
    <time className="quiet">{formatTime(now, { dateStyle: "full", timeStyle: "short" })}</time>
  );
}
