import type { DefinitionSource, SourceFile } from "../../compiler/compilation.js";
import { compile } from "../../compiler/compile.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import { IR_FORMAT, type Program } from "../../ir/definition.js";
import { type Difference, diffPrograms } from "../../ir/diff.js";
import { type Release, versionKey } from "../../ir/release.js";
import { assignVersions } from "../../ir/versions.js";
import type { Commit } from "../../store/cases/commit-batch.js";
import type { Database, Queryable } from "../../store/database.js";
import { readRelease, type StoredRelease } from "../../store/deploy/releases.js";
import { insertRelease, lockTenant, updateSources } from "../../store/deploy/write-release.js";
import { inTransaction } from "../../store/transaction.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { isStorable } from "../../values/text.js";
import type { Feed } from "../feed/feed.js";
import { contractsOf } from "./contracts.js";
import { coverIndexes, diagnoseIndexes } from "./cover-indexes.js";
import { definitionsOf, type DeployedDefinition } from "./definitions.js";
import { diagnose } from "./diagnose.js";
import { readHistory } from "./history.js";
import { findObjections } from "./objections.js";
import { deploySchedules, lockSchedules } from "./schedules.js";

export interface DeployServices {
  readonly database: Database;
  readonly feed: Pick<Feed, "committed">;
  readonly limits: Limits;
}

export interface DeployRequest {
  readonly tenant: string;
  readonly actor: string;
  /** The whole folder. */
  readonly files: readonly SourceFile[];
  readonly dryRun?: boolean | null | undefined;
  readonly commit?: string | null | undefined;
  /** The release that must be in force; 0 for none. */
  readonly expectedRelease?: number | null | undefined;
}

export interface Deployment {
  /** The one now in force. Null after an error or a dry run. */
  readonly release: StoredRelease | null;
  readonly diagnostics: readonly Diagnostic[];
  /** These three are empty after an error. `changed` includes what is new. */
  readonly changed: readonly DeployedDefinition[];
  readonly removed: readonly DeployedDefinition[];
  readonly differences: readonly Difference[];
  /** What is, or after a dry run would be, in force. Absent after an error. */
  readonly draft?: Release;
}

interface Compiled {
  readonly program: Program;
  readonly sources: readonly DefinitionSource[];
}

const NOTHING: Deployment = {
  release: null,
  diagnostics: [],
  changed: [],
  removed: [],
  differences: [],
};

const NO_PROGRAM: Program = { format: IR_FORMAT, definitions: [] };

/** Whole or nothing. A fault in the files is a diagnostic; a stale `expectedRelease` is thrown. */
export async function deploy(
  services: DeployServices,
  request: DeployRequest,
  compilation = compile(request.files, services.limits),
): Promise<Deployment> {
  const { database, feed, limits } = services;
  checkCommit(request.commit ?? "", limits);
  const { program, sources, diagnostics } = compilation;
  if (!program) return { ...NOTHING, diagnostics };

  const { commitId, schedules, ...deployment } = await inTransaction(database.pool, (client) =>
    release(client, request, { program, sources }, services),
  );
  if (commitId !== undefined) feed.committed(commitId, ["RELEASE_DEPLOYED"]);
  if (schedules?.id) feed.committed(schedules.id, schedules.kinds);
  return { ...deployment, diagnostics: [...deployment.diagnostics, ...diagnostics] };
}

async function release(
  client: Queryable,
  { tenant, actor, files, dryRun, commit = null, expectedRelease }: DeployRequest,
  { program, sources }: Compiled,
  services: DeployServices,
): Promise<Deployment & { commitId?: number; schedules?: Commit | undefined }> {
  const { limits } = services;
  if (!dryRun) {
    await lockSchedules(client, tenant, program);
    await lockTenant(client, tenant);
  }
  const current = await readRelease(client, tenant);
  const inForce = current?.number ?? 0;
  if ((expectedRelease ?? inForce) !== inForce) {
    const message = `Release ${expectedRelease} was expected, and release ${inForce} is in force: someone else has deployed`;
    throw new Refusal("CONFLICT", message, ["expectedRelease"]);
  }

  const differences = diffPrograms(current?.program ?? NO_PROGRAM, program);
  if (current && differences.length === 0) {
    if (dryRun) return { ...NOTHING, draft: current };
    await updateSources(client, tenant, inForce, sources);
    return { ...NOTHING, release: { ...current, sources }, draft: current };
  }

  const versioned = assignVersions(program, current?.lineage ?? {});
  const draft = { number: inForce + 1, program, sources, ...versioned };
  const history = await readHistory(client, tenant);
  if (current) {
    const proposal = { client, tenant, limits, history, current, next: draft };
    const objections = await findObjections(proposal);
    if (objections.length > 0) {
      return { ...NOTHING, diagnostics: diagnose(objections, files, draft, current) };
    }
    const diagnostics = await diagnoseIndexes(proposal, sources, files);
    if (diagnostics.length > 0) return { ...NOTHING, diagnostics };
    if (!dryRun) await coverIndexes(proposal);
  }

  const contracts = await contractsOf(draft, current, history);
  const next = { ...draft, contracts, commit, deployedBy: actor };
  const changed = among(definitionsOf(next), differences, ["added", "changed"]);
  const removed = among(current ? definitionsOf(current) : [], differences, ["removed"]);
  const deployment = { ...NOTHING, changed, removed, differences, draft };
  if (dryRun) return deployment;

  const brief = ({ kind, name, version }: DeployedDefinition) => ({ kind, name, version });
  const { deployedAt, commitId } = await insertRelease(client, tenant, next, {
    release: next.number,
    commit,
    changed: changed.map(brief),
    removed: removed.map(brief),
  });
  const change = { tenant, previous: current, next, now: deployedAt.getTime() };
  const schedules = await deploySchedules(services, client, change);
  return { ...deployment, release: { ...next, deployedAt }, commitId, schedules };
}

function among(
  definitions: readonly DeployedDefinition[],
  differences: readonly Difference[],
  changes: readonly Difference["change"][],
): DeployedDefinition[] {
  const keys = new Set(
    differences
      .filter((it) => changes.includes(it.change))
      .map((it) => versionKey(it.kind, it.name)),
  );
  return definitions.filter(({ kind, name }) => keys.has(versionKey(kind, name)));
}

function checkCommit(commit: string, limits: Limits): void {
  if (!isStorable(commit)) {
    const message = "`commit` holds a NUL or half of a surrogate pair";
    throw new Refusal("BAD_USER_INPUT", message, ["commit"]);
  }
  if (Buffer.byteLength(commit) > limits.keyBytes) {
    const message = `\`commit\` is over ${limits.keyBytes} bytes (${limitName("keyBytes")})`;
    throw new Refusal("LIMIT_EXCEEDED", message, ["commit"]);
  }
}
