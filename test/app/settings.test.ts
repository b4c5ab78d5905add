import { readFileSync } from "node:fs";
import { expect } from "chai";
import { readSettings } from "../../src/app/settings.js";
import { DEFAULT_LIMITS, limitName } from "../../src/values/limits.js";

describe("settings", () => {
  it("has safe defaults, and takes an empty variable as unset", () => {
    expect(readSettings({ DATABASE_URL: "", WAYBILL_CORS_ORIGINS: " " })).to.deep.include({
      databaseUrl: undefined,
      corsOrigins: [],
      egressAllow: [],
      jwt: undefined,
      metricsToken: undefined,
      preparedStatements: true,
      limits: DEFAULT_LIMITS,
    });
  });

  it("sets each limit by its own name", () => {
    for (const limit of Object.keys(DEFAULT_LIMITS)) {
      const { limits } = readSettings({ [limitName(limit)]: "7" });
      expect(limits).to.deep.equal({ ...DEFAULT_LIMITS, [limit]: 7 });
    }
  });

  it("has each limit in the manual, with its default", () => {
    const manual = readFileSync(new URL("../../docs/settings.md", import.meta.url), "utf8");
    for (const [limit, value] of Object.entries(DEFAULT_LIMITS)) {
      const name = limitName(limit).replace("WAYBILL_LIMIT_", "");
      const shown = value % 2 ** 20 === 0 ? `${value / 2 ** 20} MiB` : value.toLocaleString("en");
      const written = new RegExp(`\\| \`${name}\` +\\| (.*?) +\\|`).exec(manual)?.[1];
      expect(written, name).to.be.oneOf([shown, `${value / 1024} KiB`]);
    }
  });

  it("spells origins as browsers send them", () => {
    const given = "https://Portal.example/, http://localhost:3000,https://desk.example:443";
    expect(readSettings({ WAYBILL_CORS_ORIGINS: given }).corsOrigins).to.deep.equal([
      "https://portal.example",
      "http://localhost:3000",
      "https://desk.example",
    ]);
  });

  for (const [name, value] of [
    ["DATABASE_URL", "mysql://user:hunter2@localhost/db"],
    ["WAYBILL_LISTEN_URL", "localhost"],
    ["WAYBILL_POOL_SIZE", "1.5"],
    ["WAYBILL_CONCURRENCY", "-3"],
    ["WAYBILL_PREPARED_STATEMENTS", "maybe"],
    ["WAYBILL_LOG_LEVEL", "loud"],
    ["WAYBILL_CORS_ORIGINS", "https://portal.example/app"],
    ["WAYBILL_EGRESS_ALLOW", "https://erp.example/"],
    ["WAYBILL_SECRETS_DIR", "/no/such/folder"],
    ["WAYBILL_JWKS_URL", "keys.json"],
    ["WAYBILL_LIMIT_VALUE_BYTES", "10MB"],
    ["WAYBILL_LIMIT_VALUE_BITES", "1024"],
  ]) {
    it(`names a wrong ${name}, without showing its value`, () => {
      expect(() => readSettings({ [name]: value }))
        .to.throw(new RegExp(`^${name} `))
        .with.property("message")
        .that.does.not.include(value);
    });
  }

  it("refuses to check JWTs with no audience", () => {
    const given = { WAYBILL_JWKS_URL: "https://id.example/keys", WAYBILL_JWT_ISSUER: "id" };
    expect(() => readSettings(given)).to.throw("WAYBILL_JWT_AUDIENCE must be set too");
  });
});
