import "./releases.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { RELEASES } from "../api/generated";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import { useProcessCounts } from "../control-room/processes";
import { PageHeader, Panel, Row } from "../parts/layout";
import { Loaded, PagedRows, Rows } from "../parts/loaded";
import { Time } from "../parts/time";
import { href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { isLive } from "../words/states";
import { Differences } from "./differences";
import { Migration } from "./migration";
import { words } from "./words";

const PAGE = 20;

function useReleases() {
  useFollowing([RELEASES], kinds("RELEASE_"));
  return useInfiniteQuery({
    queryKey: [RELEASES],
    initialPageParam: null as number | null,
    queryFn: async ({ pageParam: before }) =>
      (await request(RELEASES, { first: PAGE, before })).releases,
    getNextPageParam: (page) => page[PAGE - 1]?.number,
    select: ({ pages }) => pages.flat().map((it) => ({ ...it, id: String(it.number) })),
  });
}

export default function Releases({ path: [, wanted, , process], query }: Route) {
  const { has } = useSession();
  const releases = useReleases();
  const numbers = releases.data?.map(({ number }) => number) ?? [];
  const shown = Number(wanted) || numbers[0];
  const from = query.has("from") ? Number(query.get("from")) : undefined;
  return (
    <>
      <PageHeader title={words.title} />
      <div className="releases">
        <div className="panel choices">
          <PagedRows query={releases} empty={words.none}>
            {({ number, commit, deployedAt, deployedBy }) => (
              <a href={href(["releases", number])} aria-current={number === shown}>
                <Row
                  title={common.release(number)}
                  below={
                    <>
                      <Time at={deployedAt} />
                      <span>{deployedBy}</span>
                      {commit && <code>{commit.slice(0, 7)}</code>}
                    </>
                  }
                />
              </a>
            )}
          </PagedRows>
        </div>
        {shown && process && (
          <Migration key={`${shown} ${process}`} process={process} toRelease={shown} />
        )}
        {shown && !process && (
          <div className="stack">
            {has("read") && numbers.length > 1 && <Migrations toRelease={shown} />}
            <Differences number={shown} from={from ?? shown - 1} choices={numbers} />
          </div>
        )}
      </div>
    </>
  );
}

function Migrations({ toRelease }: { toRelease: number }) {
  return (
    <Panel title={words.migration} aside={<span className="quiet">{words.migrationHelp}</span>}>
      <Loaded query={useProcessCounts()}>
        {({ processCounts }) => {
          const live = processCounts.filter(({ state }) => isLive(state)).map((it) => it.process);
          return (
            <Rows items={[...new Set(live)].map((id) => ({ id }))} empty={words.noProcesses}>
              {({ id }) => (
                <Row title={plain(id)}>
                  <a className="button small" href={href(["releases", toRelease, "migrate", id])}>
                    {words.preview}
                  </a>
                </Row>
              )}
            </Rows>
          );
        }}
      </Loaded>
    </Panel>
  );
}
