import { type Contract, contractOf } from "../../ir/contract.js";
import { isAlwaysMigratable } from "../../ir/migratable.js";
import { type Release, versionKey, versionOf } from "../../ir/release.js";
import type { StoredRelease } from "../../store/deploy/releases.js";
import { hashOf } from "../../ir/hash.js";
import { dataSignature, type History } from "./history.js";

export async function contractsOf(
  next: Release,
  current: StoredRelease | null,
  history: History,
): Promise<Contract[]> {
  const contracts: Contract[] = [];
  for (const process of next.program.definitions) {
    if (process.kind !== "process") continue;
    const last = current?.contracts.find((it) => it.processCode === process.name);
    const isUntouched =
      current &&
      last &&
      dataSignature(current) === dataSignature(next) &&
      hashOf(last) === hashOf(contractOf(next, process, last.compatibleVersions));
    contracts.push(
      isUntouched
        ? last
        : contractOf(next, process, await compatibleVersions(next, process.name, history)),
    );
  }
  return contracts;
}

/** One version of a process may have run with many versions of its workflows, and all must do. */
async function compatibleVersions(next: Release, name: string, history: History) {
  const key = versionKey("process", name);
  const version = versionOf(next, "process", name);
  const variants = history.distinct((release) => {
    if ((release.versions[key] ?? version) === version) return undefined;
    const workflows = Object.entries(release.versions).filter(([it]) => it.startsWith("workflow "));
    return hashOf([release.versions[key], workflows, dataSignature(release)]);
  });

  const verdicts = new Map<number, boolean>();
  for (const { number, versions } of variants) {
    const earlier = versions[key] ?? version;
    if (verdicts.get(earlier) === false) continue;
    verdicts.set(earlier, isAlwaysMigratable(await history.program(number), next.program, name));
  }
  return [...verdicts.keys()].filter((it) => verdicts.get(it)).sort((left, right) => left - right);
}
