import type { CaseType, Message, Role } from "../../ir/definition.js";
import { supervisedBy } from "../../ir/supervision.js";
import { readableFacts } from "../../kernel/transition/facts.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { Parties } from "../../runtime/feed/audience.js";
import type { Grant } from "../../store/keys.js";
import type { Membership, Viewer } from "../../store/reads/viewer.js";
import { partyAsFact } from "../../rules/party.js";
import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import { plainWorkflowsOf } from "./taken-over.js";

/** Who is calling, as their key or token says. */
export interface Principal {
  readonly tenant: string;
  readonly subject: string;
  readonly grants: readonly string[];
  readonly roles: readonly string[];
  readonly parties: readonly string[];
}

/** What an operation asks of its caller: a grant, or that they are a member of some role. */
export type Need = Grant | "role";

/**
 * What a principal may see and do under the tenant's newest release. Every decision about access
 * is made here, for both transports; the store applies it to lists as a `Viewer`.
 */
export class Access implements Viewer {
  readonly tenant: string;
  readonly subject: string;
  readonly readsAll: boolean;
  readonly memberships: readonly Membership[];
  /** Those of the principal's roles that the release defines, and all that they supervise. */
  readonly roles: readonly Role[];
  readonly supervised: readonly string[];
  /** The facts that decide which cases are the caller's. */
  readonly scopeFacts: readonly string[];
  /** Undefined unless the caller sees only cases that have named one of their parties. */
  readonly onlyParties: Parties | undefined;
  private readonly byParty = new Map<string, Access>();

  constructor(
    readonly principal: Principal,
    /** Null until the tenant's first deploy. */
    readonly release: LinkedRelease | null,
  ) {
    this.tenant = principal.tenant;
    this.subject = principal.subject;
    this.readsAll = this.has("read");
    const linked = release?.linked;
    const own = principal.roles.flatMap((name) => linked?.find("role", name) ?? []);
    const supervised = supervisedBy(own, (name) => linked?.find("role", name));
    this.roles = [...new Set([...own, ...supervised])];
    this.supervised = supervised.map(({ name }) => name);
    this.memberships = release
      ? this.roles.flatMap((role) => membershipsOf(release, role, principal.parties))
      : [];
    this.scopeFacts = this.memberships.flatMap(({ scope }) => scope?.fact ?? []);
    const scopes = this.memberships.flatMap(({ scope }) =>
      scope && !scope.values.includes(scope.initial) ? scope : [],
    );
    const seesOthers = this.readsAll || scopes.length < this.memberships.length;
    this.onlyParties = seesOthers ? undefined : { release: release?.number ?? 0, scopes };
  }

  has(need: Need): boolean {
    const { grants, roles } = this.principal;
    if (grants.includes("admin")) return true;
    if (need === "role") return roles.length > 0;
    return grants.includes(need) || (need === "read" && grants.includes("operate"));
  }

  /** Any one of the needs is enough. */
  require(...needs: readonly Need[]): void {
    if (needs.some((need) => this.has(need))) return;
    const wanted = needs.map((need) => (need === "role" ? "a role" : `the grant \`${need}\``));
    throw new Refusal("FORBIDDEN", `this needs ${wanted.join(" or ")}`);
  }

  /** The roles that the caller holds on a case with these facts. */
  rolesOn(caseType: string, facts: Fields): string[] {
    return this.memberships
      .filter((membership) => membership.caseType === caseType)
      .filter(({ scope }) => !scope || scope.values.includes(fieldOf(facts, scope.fact) ?? null))
      .map(({ role }) => role);
  }

  /** Whether there may be cases on which the caller sees a role's work. */
  worksFor(role: string): boolean {
    return this.readsAll || this.principal.roles.includes(role) || this.supervised.includes(role);
  }

  /** Whether they hold a role on every case of the type, as no partner does. */
  isStaffOn(caseType: string): boolean {
    return this.memberships.some((each) => each.caseType === caseType && !each.scope);
  }

  /** To decide a role's reviews, and to assign and finish its human tasks. */
  requireRole(role: string, held: readonly string[]): void {
    if (this.has("admin") || held.includes(role)) return;
    throw new Refusal("FORBIDDEN", `this needs the role ${role} on this case`);
  }

  /** Whether they are told which tasks took their message and why, whoever owns those tasks. */
  get seesDispatching(): boolean {
    return this.readsAll || this.has("publish");
  }

  cutFacts(caseType: string, held: readonly string[], facts: Fields): Fields {
    if (this.readsAll) return facts;
    const readable = this.memberships
      .filter((membership) => membership.caseType === caseType && held.includes(membership.role))
      .flatMap(({ reads }) => reads);
    return Object.fromEntries(Object.entries(facts).filter(([name]) => readable.includes(name)));
  }

  /** Whether there may be cases of the type on which the caller reads the fact. */
  readsFact(caseType: string, fact: string): boolean {
    return (
      this.readsAll ||
      this.memberships.some((each) => each.caseType === caseType && each.reads.includes(fact))
    );
  }

  /** For each way in which the caller may come to see such a case, the facts that they then read. */
  readingsOf(caseType: CaseType): string[][] {
    if (this.readsAll) return [caseType.fields.map(({ name }) => name)];
    return this.roles
      .filter((role) => this.release && concerns(this.release.linked, role, caseType))
      .map((role) => readableFacts(role, caseType));
  }

  seesCaseType(caseType: string): boolean {
    return this.readsAll || this.memberships.some((each) => each.caseType === caseType);
  }

  /** Where the caller may publish a message: on any case, or where they hold one of these roles. */
  publishes(message: string): "anywhere" | readonly string[] {
    if (this.has("publish")) return "anywhere";
    const caseType = this.release?.linked.find("message", message)?.caseType;
    const roles = this.roles.filter((role) => role.publishes.includes(message));
    if (roles.some(({ scopes }) => scopes.length === 0)) return "anywhere";
    const scoped = roles.filter(({ scopes }) => scopes.some((each) => each.caseType === caseType));
    return scoped.map(({ name }) => name);
  }

  /** The roles under which the caller may begin a case with a message. */
  begins(message: string): string[] {
    return this.roles.filter((role) => role.begins?.includes(message)).map(({ name }) => name);
  }

  /** Whether they may call this decision or function of the newest release. */
  evaluates(name: string): boolean {
    return this.readsAll || this.roles.some((role) => role.evaluates?.includes(name));
  }

  /** On some case, old or new. */
  mayPublish(message: string): boolean {
    const where = this.publishes(message);
    return where === "anywhere" || where.length > 0 || this.begins(message).length > 0;
  }

  get messages(): Message[] {
    return (this.release?.linked.all("message") ?? []).filter(({ name }) => this.mayPublish(name));
  }

  /** The same caller with only one of their parties. A message is always sent for one. */
  actingFor(party: string): Access {
    const access =
      this.byParty.get(party) ?? new Access({ ...this.principal, parties: [party] }, this.release);
    this.byParty.set(party, access);
    return access;
  }

  /** Whoever may publish or finish something. */
  get mayStoreEvidence(): boolean {
    const workflows = this.release?.linked.all("workflow") ?? [];
    return (
      this.has("publish") ||
      this.has("work") ||
      this.has("operate") ||
      this.roles.some(
        (role) =>
          role.publishes.length > 0 ||
          role.begins !== undefined ||
          workflows.some(({ owner }) => owner === role.name),
      )
    );
  }
}

function membershipsOf(
  release: LinkedRelease,
  role: Role,
  parties: readonly string[],
): Membership[] {
  const { linked } = release;
  return linked.all("case").flatMap((caseType): Membership[] => {
    const held = { role: role.name, caseType: caseType.name, reads: readableFacts(role, caseType) };
    const scopes = role.scopes.filter((scope) => scope.caseType === caseType.name);
    if (scopes.length > 0) {
      const plainWorkflows = plainWorkflowsOf(release, role);
      return scopes.flatMap(({ fact }) => {
        const values = parties.flatMap((party) => partyAsFact(linked, caseType, fact, party) ?? []);
        const initial = caseType.fields.find(({ name }) => name === fact)?.default ?? null;
        return values.length === 0
          ? []
          : [{ ...held, scope: { fact, values, initial, plainWorkflows } }];
      });
    }
    return concerns(linked, role, caseType) ? [{ ...held, scope: null }] : [];
  });
}

/**
 * A role with no scope holds on the types whose workflows it or its team owns. A partner's holds only on those
 * that it has a scope on: on any other, nothing would tell its parties apart.
 */
function concerns(linked: LinkedProgram, role: Role, { name }: CaseType): boolean {
  if (role.scopes.length > 0) return role.scopes.some(({ caseType }) => caseType === name);
  const team = [role, ...supervisedBy([role], (other) => linked.find("role", other))];
  const owners = team.filter(({ scopes }) => scopes.length === 0).map((it) => it.name);
  return linked.all("workflow").some((it) => owners.includes(it.owner) && it.caseType === name);
}
