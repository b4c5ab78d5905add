// `npm run torture:deliveries`
import { mochaHooks } from "../support/postgres.js";
import { killSenders } from "./killed-senders.js";

const plan = { commands: 5000, destinations: 100, kills: 9 };
const { findings, figures } = await killSenders(plan).finally(() => mochaHooks.afterAll());
console.table({ ...plan, ...figures });
console.log(findings.length === 0 ? "ok" : `FAILED\n${findings.join("\n")}`);
if (findings.length > 0) process.exitCode = 1;
