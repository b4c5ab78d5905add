import type { CaseAddress } from "../api/generated";
import { Panel } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { formatTime } from "../words/format";
import { Grounds } from "./grounds";
import { transitionsOf, useHistory, type Happening } from "./history";
import { sentenceOf } from "./sentences";
import { words } from "./words";

const MOMENT: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "medium" };

export function Timeline({ address }: { address: CaseAddress }) {
  const query = useHistory(address);
  return (
    <Panel title={words.timeline}>
      <Loaded query={query}>
        {({ events, hasMore }) => (
          <>
            {events.length === 0 && <Empty>{words.noEvents}</Empty>}
            <ol className="timeline">
              {transitionsOf(events).map((events) => (
                <Transition key={events[0]!.cursor} address={address} events={events} />
              ))}
            </ol>
            {hasMore && (
              <button className="more" onClick={() => void query.refetch()}>
                {words.later}
              </button>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Transition({ address, events }: { address: CaseAddress; events: readonly Happening[] }) {
  const { at, actor } = events[0]!;
  return (
    <li>
      <p className="quiet">
        <time dateTime={at}>{formatTime(at, MOMENT)}</time>
        {actor && <strong>{actor}</strong>}
      </p>
      <ol>
        {events.map((event) => {
          const [tone, text] = sentenceOf(event, events);
          return (
            <li key={event.cursor} data-tone={tone}>
              <p>{text}</p>
              <Grounds address={address} event={event} />
            </li>
          );
        })}
      </ol>
    </li>
  );
}
