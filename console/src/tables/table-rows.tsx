import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { TABLE_EXPORT, TABLE_ROWS, type TableShape } from "../api/generated";
import { Refusal, request } from "../api/request";
import { fieldOf, type Json } from "../api/shapes";
import { useFollowing } from "../api/use-live";
import { Form } from "../forms/form";
import { Panel } from "../parts/layout";
import { Empty, Loaded, More } from "../parts/loaded";
import { Failure, Notice } from "../parts/notice";
import { Value } from "../parts/value";
import { go, here } from "../shell/route";
import { Grid } from "./grid";
import { LOADS } from "./loads";
import { words } from "./words";

const PAGE = 50;

function useRows(table: string, version: number | null, search: string) {
  const queryKey = [TABLE_ROWS, table, version, search];
  useFollowing(queryKey, LOADS);
  return useInfiniteQuery({
    queryKey,
    initialPageParam: 0,
    queryFn: async ({ pageParam: offset }) =>
      (await request(TABLE_ROWS, { table, version, search, offset, first: PAGE })).tableRows,
    getNextPageParam: ({ totalCount }, { length }) =>
      length * PAGE < totalCount ? length * PAGE : null,
    select: ({ pages }) => pages,
  });
}

export function TableRows({ table, query }: { table: TableShape; query: URLSearchParams }) {
  const [version, search] = [Number(query.get("version")) || null, query.get("search") ?? ""];
  const pages = useRows(table.name, version, search);
  if (version === null && pages.error instanceof Refusal && pages.error.code === "NOT_FOUND") {
    return <Notice tone="warn">{words.neverLoaded}</Notice>;
  }
  const first = pages.data?.[0];
  return (
    <Panel
      title={!first ? words.rows : first.version ? words.version(first.version) : words.sample}
      aside={
        first && (
          <>
            <span className="quiet">{words.rowCount(first.totalCount)}</span>
            <Download table={table.name} version={first.version} />
          </>
        )
      }
    >
      <Search given={search} />
      <Loaded query={pages}>
        {(all) => <NumberedRows table={table} rows={all.flatMap(({ rows }) => rows)} />}
      </Loaded>
      <More query={pages} />
    </Panel>
  );
}

export function NumberedRows(props: {
  table: TableShape;
  rows: readonly { number: number; values: Json }[];
}) {
  if (props.rows.length === 0) return <Empty>{words.noRows}</Empty>;
  const lines = props.rows.map(({ number, values }) => ({
    heading: number,
    cell: (field: string) => <Value of={fieldOf(values, field)} />,
  }));
  return <Grid table={props.table} corner={words.row} lines={lines} />;
}

function Search({ given }: { given: string }) {
  const [typed, setTyped] = useState({ given, text: given });
  const text = typed.given === given ? typed.text : given;
  return (
    <Form className="line padded table-search" onSubmit={() => go(here({ search: text.trim() }))}>
      <label className="field">
        {words.search}
        <input
          type="search"
          value={text}
          onChange={({ target }) => setTyped({ given, text: target.value })}
        />
      </label>
      <button>{words.find}</button>
    </Form>
  );
}

function Download({ table, version }: { table: string; version: number }) {
  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      // By this mark, Excel knows that the file is in UTF-8.
      const parts = ["\uFEFF"];
      for (let offset: number | null = 0; offset !== null;) {
        const asked: { offset: number } = { offset };
        const { tableExport } = await request(TABLE_EXPORT, { table, version, ...asked });
        parts.push(tableExport.csv);
        offset = tableExport.next;
      }
      const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
      const download = `${table}-${version}.csv`;
      Object.assign(document.createElement("a"), { href, download }).click();
      URL.revokeObjectURL(href);
    },
  });
  return (
    <>
      <button className="small" disabled={isPending} onClick={() => mutate()}>
        {words.download}
      </button>
      <Failure error={error} />
    </>
  );
}
