import type { MigrationInterface, QueryRunner } from "typeorm";
import { respellKeys } from "./normal-text/keys.js";
import { respellMessages } from "./normal-text/messages.js";
import { respellPeople } from "./normal-text/people.js";
import { respellReleases } from "./normal-text/releases.js";
import { Tenant } from "./normal-text/tenant.js";
import { respellFacts, respellWork, wakeChangedCases } from "./normal-text/work.js";

/**
 * Gives each stored text that is compared later the spelling that new input gets: NFC, and for a
 * `Code` no invisible marks or compatibility forms. Finished work and what was sent stay as they
 * were. So do idempotency keys and the keys of branches, from which wait tokens derive.
 */
export class NormalText1798900001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const tenants: { tenant: string }[] = await runner.query("select tenant from waybill.tenants");
    for (const { tenant: name } of tenants) {
      const tenant = new Tenant(runner, name);
      const releases = await respellReleases(tenant);
      await respellPeople(tenant, releases);
      await respellFacts(tenant, releases);
      await respellWork(tenant, releases);
      await respellMessages(tenant, releases);
      await respellKeys(tenant, releases);
      await wakeChangedCases(tenant);
    }
  }

  down(): Promise<void> {
    throw new Error("The former spellings are not kept. Restore a backup.");
  }
}
