// Usage: npm run bench -- schedules [--rounds 30]
import { parseArgs } from "node:util";
import { mochaHooks } from "../../test/support/postgres.js";
import { killSchedulers } from "../../test/torture/killed-schedulers.js";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "30" } } });
const plan = { rounds: Number(values.rounds) };
const { findings, figures } = await killSchedulers(plan).finally(() => mochaHooks.afterAll());
console.table({ ...plan, ...figures });
console.log(findings.length === 0 ? "Each tick fired once." : `FAILED\n${findings.join("\n")}`);
if (findings.length > 0) process.exitCode = 1;
