import "./control-room.css";
import { useQuery } from "@tanstack/react-query";
import { DATABASE_RESTORED } from "../api/generated";
import { request } from "../api/request";
import { PausedList, usePauses } from "../operations/pauses";
import { PageHeader } from "../parts/layout";
import { Notice } from "../parts/notice";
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
  const { seesWork, has } = useSession();
  const counts = useProcessCounts();
  return (
    <>
      <PageHeader title={words.title} aside={<Clock />} />
      <RestoredNotice />
      {has("read") && <Paused />}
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

/** No event tells of a restore, so it asks now and then. */
function RestoredNotice() {
  const { data } = useQuery({
    queryKey: [DATABASE_RESTORED],
    queryFn: () => request(DATABASE_RESTORED, {}),
    refetchInterval: 30_000,
  });
  return (
    data?.databaseRestored && (
      <Notice tone="bad" title={words.restored}>
        <p>{words.restoredAdvice}</p>
      </Notice>
    )
  );
}

function Paused() {
  const query = usePauses();
  return Boolean(query.data?.pauses.length) && <PausedList query={query} />;
}

function Clock() {
  const now = useStore(clock);
  return (
    <time className="quiet">{formatTime(now, { dateStyle: "full", timeStyle: "short" })}</time>
  );
}
