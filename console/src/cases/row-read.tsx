import { useQuery } from "@tanstack/react-query";
import { TABLE_ROWS } from "../api/generated";
import { request } from "../api/request";
import { Disclosure } from "../parts/disclosure";
import { Loaded } from "../parts/loaded";
import { Value } from "../parts/value";
import { href } from "../shell/route";
import { useSession } from "../shell/session";
import { phrases } from "../words/language";
import type { Happening } from "./history";

const words = phrases({
  row: ["What the row said", "Nội dung dòng"],
  version: ["All the rows of that version", "Toàn bộ các dòng của phiên bản đó"],
});

/** The row that a look-up found, as it was in that version. */
export function RowRead({ table, version, row }: Happening<"TABLE_READ">["data"]) {
  const { has } = useSession();
  if (!version || !row || !has("read")) return null;
  return (
    <Disclosure summary={<span className="quiet">{words.row}</span>}>
      <RowValues table={table} version={version} offset={row - 1} />
      <a href={href(["tables", table], { version })}>{words.version}</a>
    </Disclosure>
  );
}

function RowValues(variables: { table: string; version: number; offset: number }) {
  const query = useQuery({
    queryKey: [TABLE_ROWS, variables],
    queryFn: () => request(TABLE_ROWS, { ...variables, first: 1 }),
  });
  return (
    <Loaded query={query}>
      {({ tableRows }) => <Value of={tableRows.rows[0]?.values ?? null} />}
    </Loaded>
  );
}
