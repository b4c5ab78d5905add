import { statSync } from "node:fs";
import {
  anyText,
  type Environment,
  type Format,
  listOf,
  matching,
  oneOf,
  readVariable,
  requireVariable,
  webAddress,
  wholeNumber,
} from "./environment.js";
import { readLimits } from "./limit-settings.js";
import { readJwt } from "./token-settings.js";

export type Settings = ReturnType<typeof readSettings>;

const databaseAddress = matching(
  /^postgres(ql)?:\/\//,
  "a PostgreSQL address, such as postgresql://user:password@host:5432/database",
);

const replicaAddress = matching(
  /^postgres(ql)?:\/\/([^/?]*@)?[^/?,@]*([/?](?!(.*[?&])?host=[^&]*,)|$)/,
  "a PostgreSQL address with one host, such as postgresql://user:password@host:5432/database",
);

const logLevel = oneOf(["trace", "debug", "info", "warn", "error", "fatal", "silent"]);

const host = matching(/^[\w.:[\]-]+$/, "a host, such as erp.internal or 10.0.0.5");

const origin: Format<string> = {
  expected: "an origin, such as https://portal.example.com, or *",
  parse(text) {
    if (text === "*") return text;
    const url = webAddress.parse(text) === undefined ? undefined : new URL(text);
    return url?.pathname === "/" ? url.origin : undefined;
  },
};

const folder: Format<string> = {
  expected: "a folder that exists",
  parse: (path) => (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : undefined),
};

/** Every setting of a server, checked at once so that a wrong one stops it from starting. */
export function readSettings(environment: Environment = process.env) {
  const read = <T>(name: string, format: Format<T>) => readVariable(environment, name, format);
  return {
    databaseUrl: read("DATABASE_URL", databaseAddress),
    listenUrl: read("WAYBILL_LISTEN_URL", databaseAddress),
    reportUrl: read("WAYBILL_REPORT_URL", replicaAddress),
    preparedStatements: read("WAYBILL_PREPARED_STATEMENTS", oneOf(["true", "false"])) !== "false",
    trustsPromotions: read("WAYBILL_TRUST_PROMOTIONS", oneOf(["true", "false"])) === "true",
    poolSize: read("WAYBILL_POOL_SIZE", wholeNumber(2)),
    concurrency: read("WAYBILL_CONCURRENCY", wholeNumber(1)),
    drainMs: read("WAYBILL_DRAIN_MS", wholeNumber(0)),
    logLevel: read("WAYBILL_LOG_LEVEL", logLevel),
    corsOrigins: read("WAYBILL_CORS_ORIGINS", listOf(origin)) ?? [],
    egressAllow: read("WAYBILL_EGRESS_ALLOW", listOf(host)) ?? [],
    secretsDir: read("WAYBILL_SECRETS_DIR", folder),
    metricsToken: read("WAYBILL_METRICS_TOKEN", anyText),
    jwt: readJwt(environment),
    limits: readLimits(environment),
  };
}

export function requireDatabaseUrl(): string {
  return requireVariable(process.env, "DATABASE_URL", databaseAddress);
}
