import type { Load, TableShape } from "../api/generated";
import { fieldOf, isSame } from "../api/shapes";
import { Action } from "../parts/action";
import { Panel } from "../parts/layout";
import { Empty } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { Changes, Value } from "../parts/value";
import { go, href } from "../shell/route";
import { plain } from "../words/format";
import { Grid } from "./grid";
import { words } from "./words";

/** What is sent with a load, once its dry run has been seen. */
export interface Confirmation {
  readonly reason: string;
  /** So that nothing is loaded over changes that the person has not seen. */
  readonly expectedVersion: number;
}

interface Props {
  readonly table: TableShape;
  readonly dryRun: Load;
  readonly load: (confirmation: Confirmation) => Promise<{ load: Load }>;
}

/** What a load would change, with the button that confirms it. */
export function Preview({ table, dryRun, load }: Props) {
  const { version, rows, added, changed, removed, changes } = dryRun;
  const total = added + changed + removed;
  if (total === 0 && version > 0) return <Notice tone="quiet">{words.same}</Notice>;
  const counts = `${words.rowCount(rows)}: ${words.counts(added, changed, removed)}`;
  const confirm = (
    <Action
      name={`load ${table.name}`}
      label={words.confirm}
      about={plain(table.name)}
      effect={words.effect(counts)}
      look="primary"
      run={async (reason) => {
        const answer = await load({ reason, expectedVersion: version });
        go(href(["tables", table.name, "versions"]));
        return answer.load.version;
      }}
      done={words.loaded}
    />
  );
  return (
    <Panel title={words.preview} aside={confirm}>
      <p className="padded" role="status">
        {counts}
      </p>
      <Grid table={table} corner={words.change} lines={changes.map(lineOf)} />
      {total > changes.length && <Empty>{words.unlisted(total - changes.length)}</Empty>}
    </Panel>
  );
}

function lineOf({ before, after }: Load["changes"][number]) {
  const [tone, change] = !before
    ? ["good", words.added]
    : after
      ? ["warn", words.changed]
      : ["bad", words.removed];
  return {
    heading: (
      <span className="badge" data-tone={tone}>
        {change}
      </span>
    ),
    cell(field: string) {
      const [was, is] = [fieldOf(before ?? after, field), fieldOf(after ?? before, field)];
      return isSame(was, is) ? <Value of={is} /> : <Changes before={was} after={is} />;
    },
  };
}

/** It has a line for each bad row. */
export function RefusedRows({ error }: { error: Error }) {
  return (
    <Notice tone="bad" title={words.refused}>
      <p className="table-faults" tabIndex={0}>
        {error.message}
      </p>
    </Notice>
  );
}
