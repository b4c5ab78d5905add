import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { LATEST_CASES, OVERDUE_TASKS } from "../api/generated";
import { request } from "../api/request";
import { kinds, useFollowing, useLive } from "../api/use-live";
import { CaseRow } from "../cases/case-row";
import { CaseLink } from "../parts/case-link";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Time } from "../parts/time";
import { href } from "../shell/route";
import { common } from "../words/common";
import { formatNumber, plain } from "../words/format";
import { useTrouble } from "./trouble";
import { words } from "./words";

const DAY_MS = 86_400_000;

const seeAll = (address: string) => <a href={address}>{common.seeAll}</a>;

/** A short list says how much it leaves out. */
function Share({ shown = 0, count = 0 }: { shown?: number; count?: number }) {
  return count > shown && <span className="quiet">{words.share(shown, formatNumber(count))}</span>;
}

export function LatestCases() {
  return (
    <Panel title={words.latest} aside={seeAll(href(["cases"]))}>
      <Loaded query={useLive(LATEST_CASES, {}, kinds("PROCESS_", "MESSAGE_", "FACTS_"))}>
        {({ cases }) => (
          <Rows items={cases.nodes} empty={words.noCases}>
            {(listed) => <CaseRow listed={listed} />}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}

export function OpenAlerts() {
  const query = useTrouble();
  return (
    <Panel
      title={words.alerts}
      aside={
        <>
          <Share shown={query.data?.alerts.nodes.length} count={query.data?.alerts.totalCount} />
          {seeAll(href(["operations", "alerts"]))}
        </>
      }
    >
      <Loaded query={query}>
        {({ alerts }) => (
          <Rows items={alerts.nodes} empty={words.noAlerts}>
            {(alert) => (
              <Row
                title={<span className="clamped">{alert.text}</span>}
                below={
                  <>
                    <CaseLink to={alert.case} />
                    <Time at={alert.raisedAt} />
                  </>
                }
              />
            )}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}

/** How many it shows at first, and after each "Show more". */
const OVERDUE_SIZES = [3, 20, 100, 500];

export function Overdue() {
  const [presses, setPresses] = useState(0);
  const first = OVERDUE_SIZES[presses]!;
  const queryKey = [OVERDUE_TASKS, first];
  useFollowing(queryKey, kinds("TASK_CHANGED", "TIMER_MOVED", "PROCESS_MIGRATED"));
  const query = useQuery({
    queryKey,
    queryFn: () => request(OVERDUE_TASKS, { by: new Date(Date.now() + DAY_MS).toJSON(), first }),
    placeholderData: keepPreviousData,
    refetchInterval: 60_000,
  });
  const count = query.data?.overdueTaskCount ?? 0;
  const hasMore = count > first && presses + 1 < OVERDUE_SIZES.length;
  return (
    <Panel
      title={words.overdue}
      aside={
        <>
          <Share shown={query.data?.overdueTasks.length} count={count} />
          {hasMore && (
            <button className="small" onClick={() => setPresses(presses + 1)}>
              {common.more}
            </button>
          )}
        </>
      }
    >
      <Loaded query={query}>
        {({ overdueTasks }) => (
          <Rows items={overdueTasks} empty={words.noOverdue}>
            {(task) => (
              <Row title={<CaseLink to={task} />} below={plain(task.workflowInstance.workflow)}>
                <span
                  className="badge"
                  data-tone={Date.parse(task.dueAt!) < Date.now() ? "bad" : "warn"}
                >
                  <Time at={task.dueAt!} />
                </span>
              </Row>
            )}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}

export function UnknownDeliveries() {
  const query = useTrouble();
  const all = href(["operations", "deliveries"], { state: "UNKNOWN" });
  return (
    <Panel
      title={words.unknown}
      aside={
        <>
          <Share
            shown={query.data?.deliveries.nodes.length}
            count={query.data?.deliveries.totalCount}
          />
          {seeAll(all)}
        </>
      }
    >
      <Loaded query={query}>
        {({ deliveries }) => (
          <Rows items={deliveries.nodes} empty={words.noUnknown}>
            {({ channel, task }) => (
              <Row title={<CaseLink to={task} />} below={plain(channel)}>
                <span className="quiet">
                  <Time at={task.createdAt} />
                </span>
              </Row>
            )}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}
