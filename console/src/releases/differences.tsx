import { useQuery } from "@tanstack/react-query";
import { DIFFERENCES, type ReleaseSources } from "../api/generated";
import { request } from "../api/request";
import { Badge } from "../parts/badge";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { LineDifference } from "../parts/line-difference";
import { Empty, Loaded, Rows } from "../parts/loaded";
import { go, href } from "../shell/route";
import { common } from "../words/common";
import { wordFor } from "../words/language";
import { states } from "../words/states";
import { words } from "./words";

interface Named {
  readonly kind: string;
  readonly name: string;
}

const MOST_OPEN = 8;

function sourceOf(release: ReleaseSources | null, { kind, name }: Named): string {
  const found = release?.definitions.find((it) => it.kind === kind && it.name === name);
  return found ? `${found.source}\n` : "";
}

export function Differences(props: { number: number; from: number; choices: readonly number[] }) {
  const { number, from, choices } = props;
  const query = useQuery({
    queryKey: [DIFFERENCES, number, from],
    queryFn: () => request(DIFFERENCES, { number, from }),
  });
  const others = [...new Set([...choices, from, 0])].filter((it) => it !== number);
  const comparison = (
    <label className="check quiet">
      {words.compare}
      <select
        value={from}
        onChange={({ target }) => go(href(["releases", number], { from: target.value }))}
      >
        {others.map((other) => (
          <option key={other} value={other}>
            {other === 0 ? words.nothing : common.release(other)}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <Panel title={`${common.release(number)}: ${words.changes.toLowerCase()}`} aside={comparison}>
      <Loaded query={query}>
        {({ before, after }) =>
          after ? (
            <Rows
              items={after.differences.map((it) => ({ ...it, id: `${it.kind} ${it.name}` }))}
              empty={words.same}
            >
              {(it) => (
                <Disclosure
                  open={after.differences.length <= MOST_OPEN}
                  summary={
                    <Row title={it.id} below={it.parts.map(describePart).join(" · ")}>
                      <Badge state={it.change} />
                    </Row>
                  }
                >
                  <LineDifference before={sourceOf(before, it)} after={sourceOf(after, it)} />
                </Disclosure>
              )}
            </Rows>
          ) : (
            <Empty>{words.missing}</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

function describePart({ change, kind, name }: Named & { change: string }): string {
  return `${wordFor(states, change)}: ${kind} ${name}`;
}
