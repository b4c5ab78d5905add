import { DBOS } from "@dbos-inc/dbos-sdk";

const jsonSerializer = {
  name: () => "plain_json",
  stringify: (value) => JSON.stringify(value ?? null),
  parse: (text) => (text == null ? null : JSON.parse(text)),
};

/** To be called once the workflows have been registered. */
export async function launchDbos(databaseUrl) {
  // Conductor stays off: launch() gets no key, and DBOS Cloud mode is refused.
  if (process.env.DBOS__CLOUD) throw new Error("Unset DBOS__CLOUD");
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: databaseUrl,
    systemDatabasePoolSize: 10,
    enableOTLP: false,
    tracingEnabled: false,
    runAdminServer: false,
    logLevel: "error",
    serializer: jsonSerializer,
  });
  await DBOS.launch();
}
