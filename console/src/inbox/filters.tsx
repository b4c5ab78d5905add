import { WORKLOAD, type OpenWork } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { Select } from "../forms/form";
import { Panel } from "../parts/layout";
import { Loaded } from "../parts/loaded";
import { go, href } from "../shell/route";
import { common } from "../words/common";
import { formatNumber, plain } from "../words/format";
import { words } from "./words";

const LOAD_EVENTS = kinds("TASK_");

type Changes = Record<string, string | null>;

/** The list with some of its filters changed, and no item open. */
export function listHref(query: URLSearchParams, changes: Changes): string {
  return href(["inbox"], { ...Object.fromEntries(query), ...changes });
}

export function Filters({ query }: { query: URLSearchParams }) {
  const loads = useLive(WORKLOAD, {}, LOAD_EVENTS).data?.workload ?? [];
  const select = (name: string, label: string, options: (readonly [string, string])[]) => {
    const value = query.get(name) ?? "";
    const all = new Map([
      ["", common.all],
      ...(value ? [[value, value] as const] : []),
      ...options,
    ]);
    const onChange = (chosen: string) =>
      go(listHref(query, { [name]: chosen, ...(name === "assignee" && { only: null }) }));
    return <Select label={label} value={value} options={[...all]} onChange={onChange} />;
  };
  const steps = loads.map(
    ({ workflow, step }) => [`${workflow}.${step}`, `${plain(workflow)}: ${plain(step)}`] as const,
  );
  return (
    <div className="stack padded">
      {select("order", words.order, [
        ["", words.byPriority],
        ["due", words.byDue],
      ])}
      {select(
        "role",
        words.role,
        loads.map(({ role }) => [role, plain(role)]),
      )}
      {select("step", words.step, steps)}
      {select(
        "assignee",
        words.assignee,
        loads.flatMap(({ assignee }) => (assignee ? [[assignee, assignee] as const] : [])),
      )}
      <label className="check">
        <input
          type="checkbox"
          checked={query.has("overdue")}
          onChange={({ target }) => go(listHref(query, { overdue: target.checked ? "yes" : null }))}
        />
        {words.onlyOverdue}
      </label>
    </div>
  );
}

export function TeamLoad() {
  return (
    <Panel title={words.load}>
      <Loaded query={useLive(WORKLOAD, {}, LOAD_EVENTS)}>
        {({ workload }) => (
          <ul className="rows">
            {byPerson(workload).map(([assignee, { count, overdue }]) => (
              <li key={assignee ?? ""} className="dotted">
                <a href={href(["inbox"], assignee ? { assignee } : { only: "free" })}>
                  {assignee ?? words.free}
                </a>
                <span>{words.open(formatNumber(count))}</span>
                {overdue > 0 && <span>{words.late(formatNumber(overdue))}</span>}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

function byPerson(loads: readonly OpenWork[]) {
  const sums = new Map<string | null, { count: number; overdue: number }>();
  for (const { assignee, count, overdue } of loads) {
    const sum = sums.get(assignee) ?? { count: 0, overdue: 0 };
    sums.set(assignee, { count: sum.count + count, overdue: sum.overdue + overdue });
  }
  return [...sums].sort(([, one], [, other]) => other.count - one.count);
}
