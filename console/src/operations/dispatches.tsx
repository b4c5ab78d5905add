import { DISPATCHES, type Dispatch, type DispatchesVariables } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import { Badge } from "../parts/badge";
import { CaseLink, caseName } from "../parts/case-link";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { plain } from "../words/format";
import { wordFor } from "../words/language";
import { ignoreReasons } from "../words/states";
import { Redirect } from "./redirect";
import { StateTabs } from "./state-tabs";
import { words } from "./words";

const TABS = new Map<string, DispatchesVariables>([
  ["ASSIGN", { kinds: ["ASSIGN"] }],
  ["ATTACH", { kinds: ["ATTACH"] }],
  ["IGNORE", { kinds: ["IGNORE"] }],
  ["AMBIGUOUS", { reasons: ["AMBIGUOUS"] }],
  ["KEPT", { kinds: ["IGNORE"], kept: true }],
]);

export function Dispatches({ state }: { state: string | null }) {
  const chosen = [...TABS.keys()].find((it) => it === state);
  const query = usePaged(DISPATCHES, TABS.get(state ?? "") ?? {}, kinds("MESSAGE_"));
  const tabs = <StateTabs all={[...TABS.keys()]} state={chosen} />;
  return (
    <Panel title={words.dispatches} aside={tabs}>
      <PagedRows query={query} empty={words.noDispatches}>
        {(dispatch) => <DispatchRow dispatch={dispatch} />}
      </PagedRows>
    </Panel>
  );
}

function DispatchRow({ dispatch }: { dispatch: Dispatch }) {
  const { message, messageId, payload, kind, reason, detail, keptUntil, model, at } = dispatch;
  const isKept = keptUntil !== null && Date.parse(keptUntil) > Date.now();
  const summary = (
    <Row
      title={message ? plain(message) : words.post}
      below={
        <>
          {dispatch.case && <span>{caseName(dispatch.case)}</span>}
          {dispatch.reached > 1 && <span>{words.reached(dispatch.reached)}</span>}
          <Time at={at} />
          {reason && <span>{wordFor(ignoreReasons, reason)}</span>}
        </>
      }
    >
      <Badge state={kind === "IGNORE" && isKept ? "KEPT" : kind} />
    </Row>
  );
  return (
    <Disclosure summary={summary}>
      <Value of={payload} />
      {detail && <p>{detail}</p>}
      {model !== null && <Value of={{ model }} />}
      <p className="dotted quiet">
        <CaseLink to={dispatch.case} />
        <code>{messageId}</code>
        <span>{common.release(dispatch.releaseNumber)}</span>
        {isKept && (
          <span>
            {words.keptUntil} <Time at={keptUntil} />
          </span>
        )}
      </p>
      <Redirect dispatch={dispatch} />
    </Disclosure>
  );
}
