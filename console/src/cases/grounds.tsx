import { useQuery } from "@tanstack/react-query";
import { MESSAGE_PAYLOAD, type CaseAddress } from "../api/generated";
import { useOutline } from "../api/outlines";
import { request } from "../api/request";
import { isList } from "../api/shapes";
import { Disclosure } from "../parts/disclosure";
import { Loaded } from "../parts/loaded";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { phrases } from "../words/language";
import type { Happening } from "./history";

const words = phrases({
  payload: ["What it said", "Nội dung"],
  row: [(number: number) => `row ${number}`, (number: number) => `dòng ${number}`],
  noRow: ["no row fired", "không dòng nào khớp"],
});

/** Why it happened: the message's content, the rule's trigger, the decision's row, or the reason. */
export function Grounds({ address, event }: { address: CaseAddress; event: Happening }) {
  const { kind, data } = event;
  if (kind === "MESSAGE_DISPATCHED") {
    return (
      <Disclosure summary={<span className="quiet">{words.payload}</span>}>
        <Payload address={address} messageId={data.messageId as string} />
      </Disclosure>
    );
  }
  if (kind === "RULE_FIRED") return <Trigger event={event} />;
  if (kind === "DECISION_EVALUATED") return <FiredRows event={event} />;
  const why = [data.reason, data.error, data.because, data.refused].find(Boolean);
  return (
    <>
      {kind === "FACTS_CHANGED" && <Value of={changedFacts(data)} />}
      {kind === "PROCESS_MIGRATED" && typeof data.to === "number" && (
        <p className="quiet">→ {common.release(data.to)}</p>
      )}
      {typeof why === "string" && <q className="quiet">{why}</q>}
    </>
  );
}

function Payload({ address, messageId }: { address: CaseAddress; messageId: string }) {
  const variables = { type: address.type, key: address.key, messageId };
  const query = useQuery({
    queryKey: [MESSAGE_PAYLOAD, variables],
    queryFn: () => request(MESSAGE_PAYLOAD, variables),
  });
  return (
    <Loaded query={query}>
      {({ dispatch }) => (
        <>
          <Value of={dispatch?.payload ?? null} />
          {dispatch?.detail && <p className="quiet">{dispatch.detail}</p>}
        </>
      )}
    </Loaded>
  );
}

function Trigger({ event: { release, data } }: { event: Happening }) {
  const process = useOutline(release, ["process"], data.process as string);
  const rule = process?.graph.nodes.find((it) => it.kind === "rule" && it.label === data.rule);
  return rule && <code>{rule.detail}</code>;
}

function FiredRows({ event: { release, data } }: { event: Happening }) {
  const table = useOutline(release, ["decision"], data.decision as string)?.table;
  const numbers = isList(data.rows) ? (data.rows as number[]) : [];
  if (numbers.length === 0) return <p className="quiet">{words.noRow}</p>;
  return numbers.map((number) => {
    const row = table?.rows[number - 1];
    return (
      <code key={number}>
        {words.row(number)}
        {row && `: when ${row.cells.join(" | ")} then ${row.result}`}
      </code>
    );
  });
}

/** Of a long list, the event has only the items that were added. */
function changedFacts({ facts, appended }: Readonly<Record<string, unknown>>) {
  const added = Object.entries(appended ?? {}).map(([name, items]) => [`${name} +`, items]);
  return Object.fromEntries([...Object.entries(facts ?? {}), ...added]);
}
