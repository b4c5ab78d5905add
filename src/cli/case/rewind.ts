import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findWorkflow, type RepairOptions } from "./find-parts.js";

const PARTS = {
  cancels: "Cancels",
  undoes: "Undoes",
  repeats: "Does again",
  offersAgain: "Offers again",
};

type RewindPreview = Record<keyof typeof PARTS, { name: string; count: number }[]> & {
  warnings: string[];
};

const REWIND = `mutation ($id: ID!, $step: String!, $reason: String!, $dryRun: Boolean) {
  plan: rewindWorkflow(id: $id, toStep: $step, reason: $reason, dryRun: $dryRun) {
    step dryRun warnings ${Object.keys(PARTS)
      .map((part) => `${part} { name count }`)
      .join(" ")}
  }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { step: string },
): Promise<void> {
  const { step, dryRun, reason = "a dry run" } = options;
  const api = createApiClient();
  const id = await findWorkflow(api, type, key, step);
  const { plan } = await api<{ plan: RewindPreview }>(
    REWIND,
    JSON.stringify({ id, step, reason, dryRun }),
  );
  const parts = Object.entries(PARTS).map(([part, title]) => {
    const items = plan[part as keyof typeof PARTS];
    const names = items.map(({ name, count }) => (count > 1 ? `${name} × ${count}` : name));
    return `${title}: ${names.join(", ") || "nothing"}`;
  });
  const warnings = plan.warnings.map((warning) => `Warning: ${warning}`);
  const end = dryRun ? "Nothing has changed: this was a dry run." : `Rewound to ${step}.`;
  printResult(options, plan, [...parts, ...warnings, end].join("\n"));
}
