import {
  INSTANCE_PAUSED,
  PAUSABLE_NAMES,
  PAUSE_WORK,
  PAUSES,
  UNPAUSE_WORK,
  type Pause,
} from "../api/generated";
import { request } from "../api/request";
import { kinds, useLive } from "../api/use-live";
import { Action } from "../parts/action";
import { CaseLink, partName } from "../parts/case-link";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Time } from "../parts/time";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { pausables, pauseEffects, pauseWords as words } from "./pause-words";

const NAMED = ["SKILL", "CHANNEL", "SCHEDULE"] as const;

export function usePauses() {
  // An instance can end while it is paused.
  const ends = kinds("PROCESS_COMPLETED", "PROCESS_FAILED", "PROCESS_CANCELLED");
  const changes = kinds("PAUSED", "UNPAUSED", "RELEASE_");
  return useLive(PAUSES, {}, (event) => changes(event) || ends(event));
}

export function Pauses() {
  const query = usePauses();
  const names = useLive(PAUSABLE_NAMES, {}, kinds("RELEASE_")).data;
  const others = NAMED.flatMap((kind) =>
    (names?.[kind] ?? [])
      .filter(
        (target) => !query.data?.pauses.some((it) => it.kind === kind && it.target === target),
      )
      .map((target) => ({ id: `${kind} ${target}`, kind, target })),
  );
  return (
    <div className="stack">
      <PausedList query={query} />
      {useSession().has("operate") && others.length > 0 && (
        <Panel title={words.pause}>
          <Rows items={others} empty="">
            {({ kind, target }) => (
              <Row title={plain(target)} below={pausables[kind]}>
                <PauseAction kind={kind} target={target} about={plain(target)} paused={false} />
              </Row>
            )}
          </Rows>
        </Panel>
      )}
    </div>
  );
}

export function PausedList({ query }: { query: ReturnType<typeof usePauses> }) {
  return (
    <Panel title={words.paused}>
      <Loaded query={query}>
        {({ pauses, pausedInstanceCount }) => {
          const more = pausedInstanceCount - pauses.filter((it) => it.processInstance).length;
          const items = pauses.map((it) => ({ ...it, id: `${it.kind} ${it.target}` }));
          return (
            <>
              <Rows items={items} empty={words.nothing}>
                {(pause) => <PausedRow pause={pause} />}
              </Rows>
              {more > 0 && <p className="quiet">{words.more(more)}</p>}
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function PausedRow({ pause }: { pause: Pause }) {
  const { kind, target, reason, actor, at, processInstance: instance } = pause;
  const name = plain(instance?.process ?? target);
  return (
    <Row
      title={`${pausables[kind]} “${name}”: ${reason}`}
      below={
        <>
          {instance && <CaseLink to={instance.case} />}
          {actor && <span>{common.by(actor)}</span>}
          <Time at={at} />
        </>
      }
    >
      <PauseAction
        kind={kind}
        target={target}
        about={instance ? partName(instance.case, instance.process) : name}
        paused
      />
    </Row>
  );
}

export function InstancePause({ id, about }: { id: string; about: string }) {
  const instance = useLive(INSTANCE_PAUSED, { id }, kinds("PAUSED", "UNPAUSED")).data
    ?.processInstance;
  if (!instance) return null;
  return (
    <>
      {instance.paused && (
        <span className="badge" data-tone="warn">
          {words.paused}
        </span>
      )}
      <PauseAction kind="PROCESS_INSTANCE" target={id} about={about} paused={instance.paused} />
    </>
  );
}

/** Pauses what is not `paused`, and unpauses what is. */
function PauseAction(props: Pick<Pause, "kind" | "target"> & { about: string; paused: boolean }) {
  const { kind, target, about, paused } = props;
  if (!useSession().has("operate")) return null;
  return (
    <Action<unknown>
      name={`${paused ? "unpause" : "pause"} ${kind} ${target}`}
      label={paused ? words.unpause : words.pause}
      about={about}
      effect={paused ? words.unpauseEffect : pauseEffects[kind]}
      run={(reason) => {
        const variables = { kind, target, reason };
        return paused ? request(UNPAUSE_WORK, variables) : request(PAUSE_WORK, variables);
      }}
    />
  );
}
