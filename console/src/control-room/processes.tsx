import { PROCESS_COUNTS, type ProcessCount, type ProcessCountsAnswer } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { Badge } from "../parts/badge";
import { Panel } from "../parts/layout";
import { Loaded, Rows, type Asked } from "../parts/loaded";
import { href } from "../shell/route";
import { formatNumber, plain } from "../words/format";
import { INSTANCE_STATES, toneOf } from "../words/states";
import { words } from "./words";

export function useProcessCounts() {
  return useLive(PROCESS_COUNTS, {}, kinds("PROCESS_"));
}

export function Processes({ query }: { query: Asked<ProcessCountsAnswer> }) {
  return (
    <Panel title={words.processes}>
      <Loaded query={query}>
        {({ processCounts: counts }) => (
          <Rows
            items={[...new Set(counts.map(({ process }) => process))].map((id) => ({ id }))}
            empty={words.noProcesses}
          >
            {({ id }) => <Process name={id} counts={counts.filter((it) => it.process === id)} />}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}

function Process({ name, counts }: { name: string; counts: readonly ProcessCount[] }) {
  const ordered = INSTANCE_STATES.flatMap((state) => counts.filter((it) => it.state === state));
  return (
    <div className="process-counts">
      <a className="key" href={href(["cases"], { process: name })}>
        {plain(name)}
      </a>
      <div className="shares">
        {ordered.map(({ state, count }) => (
          <span key={state} data-tone={toneOf(state)} style={{ flexGrow: count }} />
        ))}
      </div>
      <div className="line">
        {ordered.map(({ state, count }) => (
          <a key={state} href={href(["cases"], { process: name, state })}>
            <Badge state={state} count={formatNumber(count)} />
          </a>
        ))}
      </div>
    </div>
  );
}
