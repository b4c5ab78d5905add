import { useQuery } from "@tanstack/react-query";
import { MESSAGE_PAYLOAD, type CaseAddress } from "../api/generated";
import { useOutline } from "../api/outlines";
import { request } from "../api/request";
import { Disclosure } from "../parts/disclosure";
import { Loaded } from "../parts/loaded";
import { Value } from "../parts/value";
import { common } from "../words/common";
import { phrases } from "../words/language";
import type { Happening } from "./history";
import { RowRead } from "./row-read";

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
        <Payload address={address} messageId={data.messageId} party={data.party ?? null} />
      </Disclosure>
    );
  }
  if (kind === "RULE_FIRED") return <Trigger event={event} />;
  if (kind === "DECISION_EVALUATED") return <FiredRows event={event} />;
  if (kind === "TABLE_READ") return <RowRead {...data} />;
  const why =
    ("reason" in data && data.reason) ||
    ("error" in data && data.error) ||
    ("refused" in data && data.refused) ||
    ("because" in data && data.because);
  return (
    <>
      {kind === "FACTS_CHANGED" && <Value of={changedFacts(data)} />}
      {kind === "PROCESS_MIGRATED" && data.to && (
        <p className="quiet">→ {common.release(data.to)}</p>
      )}
      {why && <q className="quiet">{why}</q>}
    </>
  );
}

function Payload({
  address,
  messageId,
  party,
}: {
  address: CaseAddress;
  messageId: string;
  party: string | null;
}) {
  const variables = { type: address.type, key: address.key, messageId, party };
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

function Trigger({ event: { release, data } }: { event: Happening<"RULE_FIRED"> }) {
  const process = useOutline(release, ["process"], data.process);
  const rule = process?.graph.nodes.find((it) => it.kind === "rule" && it.label === data.rule);
  return rule && <code>{rule.detail}</code>;
}

function FiredRows({ event: { release, data } }: { event: Happening<"DECISION_EVALUATED"> }) {
  const table = useOutline(release, ["decision"], data.decision)?.table;
  if (data.rows.length === 0) return <p className="quiet">{words.noRow}</p>;
  return data.rows.map((number) => {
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
function changedFacts({ facts, appended }: Happening<"FACTS_CHANGED">["data"]) {
  const added = Object.entries(appended ?? {}).map(([name, items]) => [`${name} +`, items]);
  return Object.fromEntries([...Object.entries(facts), ...added]);
}
