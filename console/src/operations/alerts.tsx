import { ALERTS, RESOLVE_ALERT, type Alert } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import { CaseLink } from "../parts/case-link";
import { Panel, Row, Tabs } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { here } from "../shell/route";
import { common } from "../words/common";
import { Operate } from "./operate";
import { words } from "./words";

export function Alerts({ state }: { state: string | null }) {
  const open = state !== "closed";
  const tabs = [
    { label: words.open, href: here({ state: null }), current: open },
    { label: words.resolved, href: here({ state: "closed" }), current: !open },
  ];
  return (
    <Panel title={words.alerts} aside={<Tabs label={common.state} tabs={tabs} />}>
      <PagedRows query={usePaged(ALERTS, { open }, kinds("ALERT_"))} empty={words.noAlerts}>
        {(alert) => <AlertRow alert={alert} open={open} />}
      </PagedRows>
    </Panel>
  );
}

export function AlertRow({ alert, open }: { alert: Alert; open: boolean }) {
  return (
    <Row
      title={alert.text}
      below={
        <>
          <CaseLink to={alert.case} />
          <Time at={alert.raisedAt} />
          {alert.owner && <span>{alert.owner}</span>}
        </>
      }
    >
      {open && (
        <Operate
          mutation={RESOLVE_ALERT}
          id={alert.id}
          label={words.resolve}
          about={alert.text}
          effect={words.resolveEffect}
        />
      )}
    </Row>
  );
}
