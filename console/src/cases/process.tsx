import {
  PROCESS_WORKFLOWS,
  type CaseAddress,
  type ProcessInstance,
  type WorkflowInstance,
} from "../api/generated";
import { eventsOf, usePaged } from "../api/use-live";
import { ProcessActions } from "../operations/instance-actions";
import { Badge } from "../parts/badge";
import { Panel } from "../parts/layout";
import { Empty, Loaded, More } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { Time } from "../parts/time";
import { here } from "../shell/route";
import { common } from "../words/common";
import { plain } from "../words/format";
import { wordFor } from "../words/language";
import { isLive, states, toneOf } from "../words/states";
import { words } from "./words";
import { Workflow } from "./workflow";

interface Props {
  readonly instance: ProcessInstance;
  readonly address: CaseAddress;
  readonly chosen: string | null;
  readonly isNewest: boolean;
}

export function Process({ instance, address, chosen, isNewest }: Props) {
  const { id, process, state, reason, releaseNumber, startedAt } = instance;
  const query = usePaged(PROCESS_WORKFLOWS, { id }, eventsOf(address));
  const all = query.data ?? [];
  const trouble = state === "HELD" || state === "FAILED" ? ["HELD", "FAILED"] : [];
  const pressing =
    all.findLast((it) => trouble.includes(it.state)) ??
    all.findLast((it) => isLive(it.state)) ??
    all.at(-1);
  const open = chosen ? all.find((it) => it.id === chosen) : isNewest ? pressing : undefined;
  return (
    <>
      <Panel
        title={
          <span className="line">
            {plain(process)} <Badge state={state} />
          </span>
        }
        aside={
          <>
            <span className="dotted quiet">
              <span>{common.release(releaseNumber)}</span>
              <Time at={startedAt} />
            </span>
            <ProcessActions instance={instance} address={address} />
          </>
        }
      >
        {reason && <Notice tone={toneOf(state)}>{reason}</Notice>}
        <Loaded query={query}>{() => <Lanes workflows={all} open={open} />}</Loaded>
        <More query={query} />
      </Panel>
      {open && <Workflow key={open.id} instance={open} address={address} />}
    </>
  );
}

/** A row for each role. Each workflow stands to the right of the one that started before it. */
function Lanes(props: {
  workflows: readonly WorkflowInstance[];
  open: WorkflowInstance | undefined;
}) {
  const { workflows, open } = props;
  if (workflows.length === 0) return <Empty>{words.noWorkflows}</Empty>;
  const gridTemplateColumns = `max-content repeat(${workflows.length + 1}, minmax(5.25rem, 7rem)) 1fr`;
  return (
    <div className="scrolling">
      <ul className="lanes" style={{ gridTemplateColumns }}>
        {[...new Set(workflows.map(({ role }) => role))].map((role) => (
          <li key={role}>
            <h3>{plain(role)}</h3>
            {workflows.map(
              (it, index) =>
                it.role === role && (
                  <a
                    key={it.id}
                    href={here({ workflow: it.id })}
                    aria-current={it === open}
                    data-tone={toneOf(it.state)}
                    style={{ gridColumn: `${index + 2} / span 2` }}
                  >
                    <strong>{plain(it.workflow)}</strong>
                    <span>{it.outcome ? plain(it.outcome) : wordFor(states, it.state)}</span>
                  </a>
                ),
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
