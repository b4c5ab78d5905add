import "./tables.css";
import { REFERENCE_TABLE } from "../api/generated";
import { useLive } from "../api/use-live";
import { PageHeader, Row, Tabs } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { LOADS } from "./loads";
import { LookUp } from "./look-up";
import { TableRows } from "./table-rows";
import { Upload } from "./upload";
import { Restore, Versions } from "./versions";
import { words } from "./words";

export default function Tables({ path: [, name, tab], query }: Route) {
  const { referenceTables } = useSession();
  if (name) return <TablePage key={name} name={name} tab={tab ?? "rows"} query={query} />;
  return (
    <>
      <PageHeader title={words.title} />
      <div className="panel">
        <Rows items={referenceTables.map((it) => ({ id: it.name }))} empty={words.noRows}>
          {({ id }) => (
            <a href={href(["tables", id])}>
              <Row title={plain(id)} />
            </a>
          )}
        </Rows>
      </div>
    </>
  );
}

function TablePage({ name, tab, query }: { name: string; tab: string; query: URLSearchParams }) {
  const mayLoad = useSession().has("data");
  const tabs = (["rows", "lookUp", "upload", "versions"] as const)
    .filter((it) => mayLoad || it !== "upload")
    .map((it) => ({ label: words[it], href: href(["tables", name, it]), current: it === tab }));
  const restored = mayLoad && Number(query.get("restore"));
  return (
    <>
      <PageHeader title={plain(name)} above={<a href={href(["tables"])}>{words.title}</a>} />
      <Loaded query={useLive(REFERENCE_TABLE, { table: name }, LOADS)}>
        {({ referenceTable: table }) => {
          const inForce = table.versions[0]?.version;
          return (
            <div className="stack">
              <Tabs label={plain(name)} tabs={tabs} />
              {tab === "rows" && <TableRows table={table} query={query} />}
              {tab === "lookUp" && <LookUp key={inForce} table={table} />}
              {tab === "upload" && mayLoad && <Upload table={table} />}
              {tab === "versions" && !!restored && <Restore table={table} version={restored} />}
              {tab === "versions" && <Versions table={name} inForce={inForce} />}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
