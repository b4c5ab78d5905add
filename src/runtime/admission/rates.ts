import type { Skill } from "../../ir/definition.js";
import { rateNameOf } from "../../ir/rate-name.js";
import type { Services } from "../work/services.js";
import { ReservedStarts } from "./reserved-starts.js";

/** What this process has reserved of each skill's `rate`. Releases may differ on that. */
export class Rates {
  private readonly reserved = new Map<string, ReservedStarts>();

  constructor(private readonly services: Services) {}

  /** The same for skills that have the same name and rate. Undefined for one with no rate. */
  of(tenant: string, skill: Skill): ReservedStarts | undefined {
    const { rate } = skill;
    if (!rate) return undefined;
    const name = rateNameOf(skill);
    const key = `${tenant} ${skill.name} ${rate.count} ${rate.periodMs} ${name}`;
    const starts =
      this.reserved.get(key) ??
      new ReservedStarts(this.services, { tenant, name, rate, skill: skill.name });
    this.reserved.set(key, starts);
    return starts;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.reserved.values()].map((starts) => starts.stop()));
  }
}
