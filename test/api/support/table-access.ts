/* The entries of the access table for reference tables. */
import { PACK } from "./pack.js";

const LOAD = `mutation { loadTable(table: "Port", rows: [{ code: "SEGOT" }]) { version } }`;

async function prepare({ home }) {
  await home.deploy(`${PACK} table Port key code { code: Code }`);
  await home.admin.get(LOAD);
}

export const tableOperations = ({ READERS }) => {
  const reading = (query) => ({
    prepare,
    ask: () => query,
    ok: [...READERS, "data"],
    hidden: ["stranger"],
  });
  const loading = (query) => ({ ...reading(query), ok: ["admin", "data"] });
  return {
    "Query.referenceTables": reading("{ referenceTables { name } }"),
    "Query.referenceTable": reading(`{ referenceTable(table: "Port") { versions { version } } }`),
    "Query.tableRows": reading(`{ tableRows(table: "Port") { totalCount } }`),
    "Query.tableLookUp": reading(`{ tableLookUp(table: "Port", values: ["SEGOT"]) { number } }`),
    "Query.tableExport": reading(`{ tableExport(table: "Port") { csv } }`),
    "Mutation.loadTable": loading(LOAD),
    "Mutation.loadTableFile": loading(
      `mutation { loadTableFile(table: "Port", file: { base64: "${btoa("code\nSEGOT")}" }) { version } }`,
    ),
    "Mutation.restoreTable": loading(
      `mutation { restoreTable(table: "Port", version: 1) { version } }`,
    ),
  };
};

export const TABLE_FIELDS = {
  ReferenceTable: { fields: "name key ranges schema lookUpSchema versions" },
  TableVersion: {
    fields: "version rows added changed removed loadedAt loadedBy reason restoredFrom",
  },
  TableRow: { fields: "number values" },
  TableRows: { fields: "version totalCount rows" },
  TableExport: { fields: "version csv next" },
  TableLoad: { fields: "version rows added changed removed changes" },
  TableRowChange: { fields: "before after" },
};
