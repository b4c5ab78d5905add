import { FIRE_SCHEDULE, SCHEDULES } from "../api/generated";
import { request } from "../api/request";
import { kinds, useLive } from "../api/use-live";
import { Action } from "../parts/action";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { Time } from "../parts/time";
import { href } from "../shell/route";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { words } from "./words";

export function Schedules() {
  return (
    <Panel title={words.schedules}>
      <Loaded query={useLive(SCHEDULES, {}, kinds("RELEASE_", "SCHEDULE_"))}>
        {({ schedules }) => (
          <Rows items={schedules} empty={words.noSchedules}>
            {({ id, cron, zone, lastTick, nextTick, lastFiring }) => (
              <div className="stack">
                <Row
                  title={plain(id)}
                  below={
                    <>
                      <code>{cron}</code>
                      <span>{zone}</span>
                      <When label={words.lastTick} at={lastTick} />
                      <When label={words.nextTick} at={nextTick} />
                      {lastFiring?.actor && (
                        <When label={words.firedBy(lastFiring.actor)} at={lastFiring.at} />
                      )}
                      <a href={href(["cases", "$schedule", id], { tab: "timeline" })}>
                        {words.history}
                      </a>
                    </>
                  }
                >
                  <Fire name={id} />
                </Row>
                {lastFiring?.error && (
                  <Notice tone="bad">{words.tickFailed(lastFiring.error)}</Notice>
                )}
              </div>
            )}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}

function When({ label, at }: { label: string; at: string | null }) {
  return (
    <span>
      {label}: {at ? <Time at={at} /> : words.noTick}
    </span>
  );
}

function Fire({ name }: { name: string }) {
  if (!useSession().has("operate")) return null;
  return (
    <Action
      name={`fire ${name}`}
      label={words.fire}
      about={plain(name)}
      effect={words.fireEffect}
      run={(reason) => request(FIRE_SCHEDULE, { name, reason })}
      done={({ fireSchedule: { lastFiring } }) =>
        lastFiring?.error ? words.tickFailed(lastFiring.error) : words.fired
      }
    />
  );
}
