import { DELIVERIES, type Delivery } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import { Badge } from "../parts/badge";
import { CaseLink, caseName, caseOf } from "../parts/case-link";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { Value } from "../parts/value";
import { plain } from "../words/format";
import { DeliveryActions } from "./delivery-actions";
import { StateTabs } from "./state-tabs";
import { words } from "./words";

const STATES = ["UNKNOWN", "FAILED", "ACCEPTED", "SENT"] as const;

export function Deliveries({ state }: { state: string | null }) {
  const chosen = STATES.find((it) => it === state);
  const query = usePaged(DELIVERIES, { states: chosen && [chosen] }, kinds("DELIVERY_"));
  const tabs = <StateTabs all={STATES} state={chosen} />;
  return (
    <Panel title={words.deliveries} aside={tabs}>
      <PagedRows query={query} empty={words.noDeliveries}>
        {(delivery) => <DeliveryRow delivery={delivery} />}
      </PagedRows>
    </Panel>
  );
}

function DeliveryRow({ delivery }: { delivery: Delivery }) {
  const { channel, state, payload, to, receipt, error, task } = delivery;
  const summary = (
    <Row
      title={to ? `${plain(channel)} → ${to}` : plain(channel)}
      below={
        <>
          <span>{caseName(caseOf(task))}</span>
          <Time at={task.createdAt} />
          {error && <span>{error}</span>}
        </>
      }
    >
      <Badge state={state} />
    </Row>
  );
  return (
    <Disclosure summary={summary} open={state === "UNKNOWN" || delivery.withdrawable}>
      <Value of={payload} />
      {receipt && (
        <p className="quiet">
          {words.receipt}: {receipt}
        </p>
      )}
      <div className="line">
        <CaseLink to={task} />
        <DeliveryActions delivery={delivery} />
      </div>
    </Disclosure>
  );
}
