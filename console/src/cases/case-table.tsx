import { ArrowDown, ArrowUp } from "lucide-react";
import type { ListedCase } from "../api/generated";
import { fieldOf } from "../api/shapes";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Disclosure } from "../parts/disclosure";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { go, here } from "../shell/route";
import { common } from "../words/common";
import { plain } from "../words/format";
import type { ListView } from "./list-view";
import { words } from "./words";

export function CaseTable({ view, cases }: { view: ListView; cases: readonly ListedCase[] }) {
  const key = view.type!.key;
  return (
    <div className="scrolling case-table">
      <table>
        <thead>
          <tr>
            <Heading view={view} fact={key[0]!} label={key.map(plain).join(" / ")} />
            {view.columns.map((fact) => (
              <Heading key={fact} view={view} fact={fact} label={plain(fact)} />
            ))}
            <th scope="col">{common.state}</th>
            <th scope="col">{words.begun}</th>
          </tr>
        </thead>
        <tbody>
          {cases.map((listed) => (
            <tr key={listed.id}>
              <th scope="row">
                <CaseLink to={listed} />
              </th>
              {view.columns.map((fact) => (
                <td key={fact}>
                  <Value of={fieldOf(listed.facts, fact)} />
                </td>
              ))}
              <td>
                {listed.processInstances.slice(0, 2).map(({ id, state }) => (
                  <Badge key={id} state={state} />
                ))}
              </td>
              <td>
                {listed.processInstances[0] && <Time at={listed.processInstances[0].startedAt} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Each press goes on: upwards, downwards, and back to the newest first. */
function Heading({ view, fact, label }: { view: ListView; fact: string; label: string }) {
  if (!view.isScalar(fact)) return <th scope="col">{label}</th>;
  const { orderBy, descending } = view.variables;
  const order = orderBy !== fact ? undefined : descending ? "descending" : "ascending";
  const next = {
    sort: order === "descending" ? null : fact,
    descending: order === "ascending" ? "yes" : null,
  };
  return (
    <th scope="col" aria-sort={order}>
      <a href={here(next)}>
        {label}
        {order && (descending ? <ArrowDown /> : <ArrowUp />)}
      </a>
    </th>
  );
}

export function ColumnChoice({ view: { facts, columns } }: { view: ListView }) {
  if (facts.length === 0) return null;
  const toggle = (fact: string) => {
    const chosen = columns.includes(fact)
      ? columns.filter((it) => it !== fact)
      : [...columns, fact];
    // An empty parameter would be dropped, and bring the usual columns back.
    go(here({ columns: chosen.join() || "," }), { replace: true });
  };
  return (
    <Disclosure summary={words.columns}>
      <div className="line column-choice">
        {facts.map((fact) => (
          <label key={fact} className="line">
            <input type="checkbox" checked={columns.includes(fact)} onChange={() => toggle(fact)} />
            {plain(fact)}
          </label>
        ))}
      </div>
    </Disclosure>
  );
}
