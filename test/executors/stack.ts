import { expect } from "chai";
import { start } from "../../src/app/index.js";
import { Database } from "../../src/store/database.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

const TASK = `id state held result error skillVersion evidence { id sha256 mediaType origin url }
  review { version } executions { state executor error model startedAt endedAt }`;

/** The whole product in this process, on a database of its own, with `config` as its configuration. */
export async function startStack(text, config = {}, databaseUrl?) {
  globalThis.configUnderTest = config;
  const dir = folderWith({
    "pack.way": text,
    "waybill.config.mjs": "export default globalThis.configUnderTest;",
  });
  const app = await start({ dir, databaseUrl: databaseUrl ?? (await freshDatabase()), port: 0 });

  async function request(query, variables = {}, key = app.key) {
    const response = await fetch(`${app.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${key}` },
      body: JSON.stringify({ query, variables }),
    });
    return response.json();
  }

  async function data(query, variables = {}, key = app.key) {
    const { data, errors } = await request(query, variables, key);
    expect(errors).to.equal(undefined, JSON.stringify(errors));
    return Object.values(data)[0];
  }

  async function tasks(no) {
    const query = `query($key: [String!]) { tasks(caseKey: $key) { nodes { ${TASK} } } }`;
    return (await data(query, { key: [no] })).nodes;
  }

  return {
    app,
    request,
    data,
    /** The case's newest task, once it is in this state. */
    task: (no, state) =>
      until(async () => (await tasks(no)).slice(0, 1).find((it) => it.state === state)),
    async deploy(source) {
      const mutation = `mutation($text: String!) {
        deploy(files: [{ path: "pack.way", text: $text }]) { release { number } diagnostics { message } }
      }`;
      const { release, diagnostics } = await data(mutation, { text: source });
      expect(release, JSON.stringify(diagnostics)).not.to.equal(null);
    },
    async stop() {
      await app.stop();
      const database = await Database.open({ databaseUrl: app.databaseUrl });
      const faults = await verifyDatabase(database).finally(() => database.close());
      expect(faults).to.deep.equal([]);
    },
  };
}
