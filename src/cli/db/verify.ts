import { globalId } from "../../store/global-id.js";
import { verifyDatabase } from "../../store/verify.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "./with-database.js";

export async function run(options: OutputOptions): Promise<void> {
  const violations = await withDatabase(verifyDatabase);
  const lines = violations.map(({ invariant, tenant, caseId, detail }) => {
    const place = caseId === null ? "" : `, case ${globalId("Case", caseId, caseId)}`;
    return `tenant ${tenant}${place}: ${invariant}: ${detail}`;
  });
  const verdict = lines.length > 0 ? counted(lines.length, "violation") : "Every invariant holds.";
  printResult(options, violations, [...lines, verdict].join("\n"));
  if (violations.length > 0) process.exitCode = 1;
}
