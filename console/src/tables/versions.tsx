import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { RESTORE_TABLE, TABLE_VERSIONS, type TableShape } from "../api/generated";
import { request } from "../api/request";
import { useFollowing } from "../api/use-live";
import { Row } from "../parts/layout";
import { Loading, PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { here, href } from "../shell/route";
import { useSession } from "../shell/session";
import { LOADS } from "./loads";
import { Preview, RefusedRows } from "./preview";
import { words } from "./words";

const PAGE = 20;

function useVersions(table: string) {
  const queryKey = [TABLE_VERSIONS, table];
  useFollowing(queryKey, LOADS);
  return useInfiniteQuery({
    queryKey,
    initialPageParam: null as number | null,
    queryFn: async ({ pageParam: before }) =>
      (await request(TABLE_VERSIONS, { table, before, first: PAGE })).referenceTable.versions,
    getNextPageParam: (page) => page[PAGE - 1]?.version,
    select: ({ pages }) => pages.flat().map((it) => ({ ...it, id: String(it.version) })),
  });
}

export function Versions({ table, inForce }: { table: string; inForce: number | undefined }) {
  const mayLoad = useSession().has("data");
  return (
    <div className="panel">
      <PagedRows query={useVersions(table)} empty={words.neverLoaded}>
        {({ version, rows, added, changed, removed, loadedAt, loadedBy, reason, restoredFrom }) => (
          <Row
            title={<a href={href(["tables", table], { version })}>{words.version(version)}</a>}
            below={
              <>
                <Time at={loadedAt} />
                <span>{loadedBy}</span>
                <span>{`${words.rowCount(rows)}: ${words.counts(added, changed, removed)}`}</span>
                {restoredFrom && <span>{words.restores(restoredFrom)}</span>}
                {reason && <q>{reason}</q>}
              </>
            }
          >
            {version === inForce && (
              <span className="badge" data-tone="good">
                {words.inForce}
              </span>
            )}
            {version !== inForce && mayLoad && (
              <a className="button small" href={here({ restore: version })}>
                {words.goBack}
              </a>
            )}
          </Row>
        )}
      </PagedRows>
    </div>
  );
}

/** What going back to a version would change. */
export function Restore({ table, version }: { table: TableShape; version: number }) {
  const variables = { table: table.name, version };
  const { data, error } = useQuery({
    queryKey: [RESTORE_TABLE, variables],
    gcTime: 0,
    queryFn: () => request(RESTORE_TABLE, { ...variables, dryRun: true }),
  });
  if (error) return <RefusedRows error={error} />;
  if (!data) return <Loading />;
  return (
    <Preview
      table={table}
      dryRun={data.load}
      load={(confirmation) => request(RESTORE_TABLE, { ...variables, ...confirmation })}
    />
  );
}
