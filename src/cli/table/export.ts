import { createApiClient } from "../api-client.js";

const EXPORT = `query ($table: String!, $version: Int, $offset: Int) {
  part: tableExport(table: $table, version: $version, offset: $offset) { version csv next }
}`;

interface Part {
  version: number | undefined;
  csv: string;
  next: number | null;
}

export async function run(table: string, options: { version?: number }): Promise<void> {
  const api = createApiClient();
  let part: Part = { version: options.version, csv: "", next: 0 };
  while (part.next !== null) {
    // Later parts name the version of the first, in case a load comes between them.
    const variables = JSON.stringify({ table, version: part.version, offset: part.next });
    ({ part } = await api<{ part: Part }>(EXPORT, variables));
    process.stdout.write(part.csv);
  }
}
