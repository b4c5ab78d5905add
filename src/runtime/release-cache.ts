import type { LinkedRelease, Releases } from "../kernel/outcome.js";
import { link } from "../rules/link.js";
import type { Database } from "../store/database.js";
import { NewerFormat } from "../store/formats.js";
import { readProgram, readReleaseNumber } from "../store/read-program.js";
import type { Limits } from "../values/limits.js";
import type { ReleaseSource } from "./engine.js";
import type { NewerFormats } from "./newer-formats.js";
import { singleFlight } from "./single-flight.js";
import { refuseIfAway } from "./unavailable.js";

const FRESH_MS = 500;
const REFUSED_MS = 5000;

/** The releases of one tenant that this process has needed. */
class TenantReleases {
  newest: LinkedRelease | undefined;
  checkedAt = -Infinity;
  readonly linked = new Map<number, LinkedRelease>();
  readonly loading = new Map<number, Promise<LinkedRelease | undefined>>();

  constructor(readonly refresh: () => Promise<LinkedRelease | undefined>) {}

  get current(): LinkedRelease {
    return this.newest ?? this.get(0);
  }

  get(number: number): LinkedRelease {
    const release = this.linked.get(number);
    if (!release) throw new Error(`Release ${number} has not been loaded`);
    return release;
  }
}

export class ReleaseCache implements ReleaseSource {
  private readonly tenants = new Map<string, TenantReleases>();

  constructor(
    private readonly database: Database,
    readonly limits: Limits,
    private readonly newerFormats: NewerFormats,
  ) {}

  async current(tenant: string): Promise<LinkedRelease | undefined> {
    const releases = this.of(tenant);
    return performance.now() - releases.checkedAt < FRESH_MS ? releases.newest : releases.refresh();
  }

  refresh(tenant: string): Promise<LinkedRelease | undefined> {
    return this.of(tenant).refresh();
  }

  known(tenant: string): LinkedRelease | undefined {
    return this.of(tenant).newest;
  }

  /** For the kernel, once `require` has been awaited. */
  loaded(tenant: string): Releases {
    return this.of(tenant);
  }

  async get(tenant: string, number: number): Promise<LinkedRelease | undefined> {
    const { linked, loading } = this.of(tenant);
    const found = linked.get(number) ?? loading.get(number);
    if (found) return found;
    const reading = readProgram(this.database.pool, tenant, number).then((stored) => {
      const inForce = () => this.known(tenant)?.linked;
      if (stored)
        linked.set(number, { ...stored, linked: link(stored.program, this.limits, inForce) });
      return linked.get(number);
    }, refuseIfAway);
    loading.set(number, reading);
    const forget = () => loading.delete(number);
    void reading.then(forget, (error) => {
      if (!(error instanceof NewerFormat)) return forget();
      this.newerFormats.note(tenant, error);
      // The refusal is kept for a while, so that each request does not read the whole program.
      return setTimeout(forget, REFUSED_MS).unref();
    });
    return reading;
  }

  /** Loads the release in force and these others. Undefined if there is nothing to wait for. */
  require(tenant: string, inForce: number, others: readonly number[]): Promise<void> | undefined {
    const releases = this.of(tenant);
    const behind = () => inForce > (releases.newest?.number ?? 0);
    if (!behind() && others.every((number) => releases.linked.has(number))) return undefined;
    const loads = [inForce, ...others].map((number) => this.get(tenant, number));
    return Promise.all(loads).then(([newest]) => {
      if (behind()) releases.newest = newest;
    });
  }

  /** Forgets releases that a failover has lost. No deploy may be under way. */
  forgetAfter(tenant: string, inForce: number): void {
    const releases = this.of(tenant);
    if ((releases.newest?.number ?? 0) <= inForce) return;
    for (const number of releases.linked.keys()) {
      if (number > inForce) releases.linked.delete(number);
    }
    releases.newest = releases.linked.get(inForce);
  }

  private of(tenant: string): TenantReleases {
    let releases = this.tenants.get(tenant);
    if (!releases) {
      releases = new TenantReleases(singleFlight(() => this.check(tenant)));
      this.tenants.set(tenant, releases);
    }
    return releases;
  }

  private async check(tenant: string): Promise<LinkedRelease | undefined> {
    const askedAt = performance.now();
    const inForce = await readReleaseNumber(this.database.pool, tenant).catch(refuseIfAway);
    await this.require(tenant, inForce, []);
    return Object.assign(this.of(tenant), { checkedAt: askedAt }).newest;
  }
}
