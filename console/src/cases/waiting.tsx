import { CASE_WAITING, type CaseAddress, type Expectation } from "../api/generated";
import { eventsOf, useLive } from "../api/use-live";
import { AlertRow } from "../operations/alerts";
import { DeliveryActions } from "../operations/delivery-actions";
import { Badge } from "../parts/badge";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { Loaded } from "../parts/loaded";
import { Time } from "../parts/time";
import { common } from "../words/common";
import { plain } from "../words/format";
import { phrases } from "../words/language";

const SHOWN_AT_FIRST = 6;

const words = phrases({
  title: ["Waiting for", "Đang chờ"],
  trouble: ["Needs attention", "Cần xử lý"],
  delivery: [(name: string) => `Delivery to ${name}`, (name: string) => `Lệnh gửi tới ${name}`],
  rule: [(name: string) => `Rule “${name}”`, (name: string) => `Quy tắc “${name}”`],
  more: [
    (count: number) => `What else could move it (${count})`,
    (count: number) => `Những điều khác có thể làm hồ sơ tiến triển (${count})`,
  ],
});

/** What stands in the case's way, above all else on its page. */
export function Waiting({ address: { type, key } }: { address: CaseAddress }) {
  const query = useLive(CASE_WAITING, { type, key }, eventsOf({ type, key }));
  return (
    <Loaded query={query}>
      {({ case: shown }) =>
        shown && (
          <>
            {shown.openAlerts.length + shown.unsentDeliveries.length > 0 && (
              <Panel title={words.trouble}>
                <ul className="rows">
                  {shown.openAlerts.map((alert) => (
                    <li key={alert.id}>
                      <AlertRow alert={alert} open />
                    </li>
                  ))}
                  {shown.unsentDeliveries.map((delivery) => (
                    <li key={delivery.id}>
                      <Row title={words.delivery(plain(delivery.channel))} below={delivery.error}>
                        <Badge state={delivery.state} />
                        <DeliveryActions delivery={delivery} />
                      </Row>
                    </li>
                  ))}
                </ul>
              </Panel>
            )}
            <Expectations all={shown.processInstances.flatMap((it) => it.waitingFor)} />
          </>
        )
      }
    </Loaded>
  );
}

function Expectations({ all }: { all: readonly Expectation[] }) {
  if (all.length === 0) return null;
  const pressing = all.filter(({ kind }) => kind !== "MESSAGE" && kind !== "OUTCOME");
  const first = (pressing.length > 0 ? pressing : all).slice(0, SHOWN_AT_FIRST);
  const others = all.filter((it) => !first.includes(it));
  return (
    <Panel title={words.title}>
      <ExpectationRows items={first} />
      {others.length > 0 && (
        <ul className="rows">
          <li>
            <Disclosure summary={<Row title={words.more(others.length)} />}>
              <ExpectationRows items={others} />
            </Disclosure>
          </li>
        </ul>
      )}
    </Panel>
  );
}

function ExpectationRows({ items }: { items: readonly Expectation[] }) {
  return (
    <ul className="rows">
      {items.map(({ text, workflow, step, rule, dueAt }, index) => (
        <li key={index}>
          <Row
            title={text}
            below={
              <>
                {workflow && step && <span>{`${plain(workflow)} · ${plain(step)}`}</span>}
                {rule && <span>{words.rule(rule)}</span>}
                {dueAt && (
                  <span>
                    {common.due} <Time at={dueAt} />
                  </span>
                )}
              </>
            }
          />
        </li>
      ))}
    </ul>
  );
}
