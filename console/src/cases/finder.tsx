import { useMutation, useQueries } from "@tanstack/react-query";
import { Download, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { listen } from "../api/feed";
import { FIND_CASES, type ListedCase } from "../api/generated";
import { request } from "../api/request";
import { kinds, usePaged } from "../api/use-live";
import { useProcessCounts } from "../control-room/processes";
import { Form, Select } from "../forms/form";
import { ManyCases } from "../operations/many-cases";
import { PageHeader } from "../parts/layout";
import { Empty, Loaded, More, Rows } from "../parts/loaded";
import { Failure } from "../parts/notice";
import { go, here, href } from "../shell/route";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { formatNumber, plain } from "../words/format";
import { wordFor } from "../words/language";
import { INSTANCE_STATES, states } from "../words/states";
import { CaseRow } from "./case-row";
import { CaseTable, ColumnChoice } from "./case-table";
import { exportCases } from "./export-cases";
import { AddFilter, ChosenFilters } from "./fact-filters";
import { readView, type ListView } from "./list-view";
import { words } from "./words";

const CHANGES = kinds("PROCESS_", "FACTS_", "MESSAGE_");
/** A search may lag a change by this much. */
const SEARCH_LAG_MS = 1000;

export function Finder({ query }: { query: URLSearchParams }) {
  const view = readView(query, useSession().caseTypes);
  const { search } = view.variables;
  return (
    <>
      <PageHeader title={words.title} aside={<Export view={view} />} />
      <div className="panel padded finder">
        <SearchBox key={search} given={search} />
        <Scope view={view} />
        <AddFilter key={view.type?.name} view={view} />
        <ChosenFilters view={view} />
      </div>
      <ManyCases key={JSON.stringify(view.variables)} filter={view.variables} />
      <div className="panel">
        <ColumnChoice view={view} />
        <Found view={view} />
      </div>
    </>
  );
}

function SearchBox({ given }: { given: string | null }) {
  const [text, setText] = useState(given ?? "");
  return (
    <Form className="line" onSubmit={() => go(here({ q: text.trim() }))}>
      <label className="field">
        {words.search}
        <input
          type="search"
          autoFocus={given !== null}
          placeholder={words.searchHint}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <button className="primary">
        <Search />
        {words.find}
      </button>
    </Form>
  );
}

function Scope({ view: { type, state, variables } }: { view: ListView }) {
  const { caseTypes } = useSession();
  const { search: q, process } = variables;
  const counts = useProcessCounts().data?.processCounts ?? [];
  const named = (names: readonly string[]) => [
    ["", common.all] as const,
    ...[...new Set(names)].map((name) => [name, plain(name)] as const),
  ];
  return (
    <div className="line">
      {caseTypes.length > 1 && (
        <Select
          label={words.type}
          value={type?.name ?? ""}
          options={named(caseTypes.map(({ name }) => name))}
          // Filters, columns and the order name the facts of one type.
          onChange={(name) => go(href(["cases"], { type: name, q, process, state }))}
        />
      )}
      <Select
        label={words.process}
        value={process ?? ""}
        options={named(counts.map((it) => it.process))}
        onChange={(name) => go(here({ process: name }))}
      />
      <Select
        label={common.state}
        value={state ?? ""}
        options={[
          ["", common.all],
          ...INSTANCE_STATES.map((it) => [it, wordFor(states, it)] as const),
        ]}
        onChange={(name) => go(here({ state: name }))}
      />
    </div>
  );
}

function Found({ view }: { view: ListView }) {
  const query = usePaged(FIND_CASES, view.variables, CHANGES);
  const named = useNamedCases(view);
  const { refetch } = query;
  const isSearch = view.variables.search !== null;
  useEffect(() => {
    if (!isSearch) return undefined;
    let timer: number | undefined;
    const leave = listen((notice) => {
      if (!notice || !CHANGES(notice)) return;
      clearTimeout(timer);
      timer = window.setTimeout(() => void refetch(), SEARCH_LAG_MS);
    });
    return () => {
      leave();
      clearTimeout(timer);
    };
  }, [isSearch, refetch]);

  const show = (found: readonly ListedCase[]) => {
    const cases = [...new Map([...named, ...found].map((it) => [it.id, it])).values()];
    if (cases.length === 0) return <Empty>{words.none}</Empty>;
    if (view.type) return <CaseTable view={view} cases={cases} />;
    return (
      <Rows items={cases} empty={words.none}>
        {(listed) => <CaseRow listed={listed} />}
      </Rows>
    );
  };
  return (
    <>
      <Loaded query={query}>{show}</Loaded>
      <More query={query} />
    </>
  );
}

/** The case whose key is the whole search goes first: `BK1` is also the beginning of `BK10`. */
function useNamedCases({ type, variables }: ListView): ListedCase[] {
  const { caseTypes } = useSession();
  const { search, orderBy } = variables;
  const types = (type ? [type] : caseTypes).filter(
    ({ key }) => search && orderBy === null && key.length === 1,
  );
  const answers = useQueries({
    queries: types.map(({ name, key, schema }) => {
      const isNumber = schema.properties?.[key[0]!]?.type === "integer";
      const facts = { [key[0]!]: isNumber ? Number(search) : search };
      const wanted = { ...variables, type: name, search: null, facts };
      return { queryKey: [FIND_CASES, wanted], queryFn: () => request(FIND_CASES, wanted) };
    }),
  });
  return answers.flatMap(({ data }) => data?.list.nodes ?? []);
}

function Export({ view }: { view: ListView }) {
  const [count, setCount] = useState(0);
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => exportCases(view, setCount),
    onSettled: () => setCount(0),
  });
  return (
    <>
      <Failure error={error} />
      <button disabled={isPending} onClick={() => mutate()}>
        <Download />
        {words.exportCsv} {count > 0 && `(${formatNumber(count)})`}
      </button>
    </>
  );
}
