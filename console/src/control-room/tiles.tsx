import type { ProcessCount } from "../api/generated";
import { useInboxCount } from "../inbox/inbox-count";
import { href } from "../shell/route";
import { useSession } from "../shell/session";
import { formatNumber } from "../words/format";
import type { Tone } from "../words/states";
import { useTrouble } from "./trouble";
import { words } from "./words";

interface Props {
  readonly counts: readonly ProcessCount[] | undefined;
}

export function Tiles({ counts }: Props) {
  const { seesWork } = useSession();
  const instances = (state: string) => ({
    to: href(["cases"], { state }),
    count: counts?.reduce((sum, it) => sum + (it.state === state ? it.count : 0), 0),
  });
  return (
    <div className="tiles">
      <Tile label={words.running} tone="active" {...instances("RUNNING")} />
      <Tile label={words.held} tone="warn" {...instances("HELD")} />
      {seesWork ? (
        <WorkTiles />
      ) : (
        <Tile label={words.completed} tone="good" {...instances("COMPLETED")} />
      )}
    </div>
  );
}

function WorkTiles() {
  const waiting = useInboxCount();
  const trouble = useTrouble().data;
  return (
    <>
      <Tile label={words.people} tone="person" to={href(["inbox"])} count={waiting} />
      <Tile
        label={words.alerts}
        tone="bad"
        to={href(["operations", "alerts"])}
        count={trouble?.alerts.totalCount}
      />
      <Tile
        label={words.unknown}
        tone="warn"
        to={href(["operations", "deliveries"], { state: "UNKNOWN" })}
        count={trouble?.deliveries.totalCount}
      />
    </>
  );
}

/** Only a number above zero has a colour, so a quiet day looks quiet. */
function Tile(props: { label: string; tone: Tone; to: string; count: number | undefined }) {
  const { label, tone, to, count } = props;
  return (
    <a className="panel tile" href={to} data-tone={count ? tone : "quiet"}>
      <span>{label}</span> <strong>{count === undefined ? "…" : formatNumber(count)}</strong>
    </a>
  );
}
