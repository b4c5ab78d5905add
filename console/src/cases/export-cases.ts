import { csvLine, inertCell } from "../../../src/spreadsheets/csv/csv-line";
import { FIND_CASES } from "../api/generated";
import { request } from "../api/request";
import { fieldOf } from "../api/shapes";
import { caseName } from "../parts/case-link";
import { saveCsv } from "../parts/save-csv";
import type { ListView } from "./list-view";
import { words } from "./words";

const PAGE = 200;
const MOST_CASES = 100_000;

/** Saves every case of the list, not only those on the screen, with its columns and in its order. */
export async function exportCases(
  { type, columns, variables }: ListView,
  onProgress: (count: number) => void,
) {
  const header = [...(type?.key ?? ["type", "key"]), ...columns, "state"];
  const lines = [csvLine(header)];
  // A case whose fact changes meanwhile may come again further on.
  const written = new Set<string>();
  let after: string | null = null;
  do {
    const { nodes, pageInfo } = await readPage(variables, after);
    for (const listed of nodes.filter(({ id }) => !written.has(id))) {
      written.add(listed.id);
      const cells = [
        ...(type ? listed.key : [listed.type, caseName(listed)]),
        ...columns.map((fact) => fieldOf(listed.facts, fact)),
        listed.processInstances.map(({ state }) => state).join(" "),
      ];
      lines.push(csvLine(cells.map(inertCell)));
    }
    if (written.size > MOST_CASES) throw new Error(words.tooManyToExport);
    onProgress(written.size);
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after);

  saveCsv(type?.name ?? "cases", lines);
}

async function readPage(variables: ListView["variables"], after: string | null) {
  return (await request(FIND_CASES, { ...variables, first: PAGE, after })).list;
}
