import { PAGE_INFO, type CaseAddress, type Fields, type Json } from "../api/shapes";
import { kinds, usePaged, type ListOperation } from "../api/use-live";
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
import { StateTabs } from "./state-tabs";
import { words } from "./words";

interface Dispatch {
  readonly id: string;
  readonly message: string | null;
  readonly messageId: string;
  readonly payload: Fields;
  readonly kind: string;
  readonly reason: string | null;
  readonly detail: string | null;
  readonly keptUntil: string | null;
  readonly releaseNumber: number;
  readonly model: Json;
  readonly at: string;
  readonly case: CaseAddress | null;
}

const DISPATCHES: ListOperation<Dispatch> = `query ($kinds: [DispatchKind!], $after: String) {
  list: dispatches(kinds: $kinds, after: $after) {
    nodes {
      id message messageId payload kind reason detail keptUntil releaseNumber model at
      case { type key }
    }
    ${PAGE_INFO}
  }
}`;

export function Dispatches({ state }: { state: string | null }) {
  const query = usePaged(DISPATCHES, { kinds: state && [state] }, kinds("MESSAGE_"));
  const tabs = <StateTabs all={["ASSIGN", "ATTACH", "IGNORE"]} state={state} />;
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
  const summary = (
    <Row
      title={message ? plain(message) : words.post}
      below={
        <>
          {dispatch.case && <span>{caseName(dispatch.case)}</span>}
          <Time at={at} />
          {reason && <span>{wordFor(ignoreReasons, reason)}</span>}
        </>
      }
    >
      <Badge state={kind} />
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
        {keptUntil && (
          <span>
            {words.keptUntil} <Time at={keptUntil} />
          </span>
        )}
      </p>
    </Disclosure>
  );
}
