import type { Program } from "../../ir/definition.js";
import { hashOf } from "../../ir/hash.js";
import type { Release } from "../../ir/release.js";
import type { Queryable } from "../../store/database.js";
import { readVersions } from "../../store/deploy/releases.js";
import { readProgram } from "../../store/read-program.js";

type Versions = Omit<Release, "program">;

/** A tenant's releases. There may be thousands, so a program is read only when it is asked for. */
export interface History {
  /** The newest release with each signature, newest first. Those with none are left out. */
  distinct(signature: (release: Versions) => string | undefined): Versions[];
  program(number: number): Promise<Program>;
}

export async function readHistory(client: Queryable, tenant: string): Promise<History> {
  const releases = await readVersions(client, tenant);
  const programs = new Map<number, Program>();
  return {
    distinct(signature) {
      const newest = new Map(releases.map((release) => [signature(release), release]));
      newest.delete(undefined);
      return [...newest.values()].sort((left, right) => right.number - left.number);
    },
    async program(number) {
      const program = programs.get(number) ?? (await readProgram(client, tenant, number))?.program;
      if (!program) throw new Error(`Tenant ${tenant} has no release ${number}`);
      programs.set(number, program);
      return program;
    },
  };
}

const signatures = new WeakMap<Versions, string>();

/** The same for two releases if all that gives a stored value its shape and its rules is. */
export function dataSignature(release: Versions): string {
  const isData = ([key]: [string, number]) =>
    /^(case|message|table|type|enum|function|decision) /.test(key);
  const signature =
    signatures.get(release) ?? hashOf(Object.entries(release.versions).filter(isData));
  signatures.set(release, signature);
  return signature;
}
