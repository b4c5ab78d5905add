import type { MigrationInterface, QueryRunner } from "typeorm";
import type { Program } from "../src/ir/definition.js";
import { toCode } from "../src/values/code.js";

/*
 * A partner's message is now stored under its party as well as its id. For those that are stored
 * already, only the event says who published, and it names a subject. If all the keys of that
 * subject have one party, the message moves under that party. If they disagree, or there is none
 * because the sender had a token, the message keeps its id and notes its sender.
 */
const SENT = `
create temporary table sent on commit drop as
with subjects as (
  select tenant, subject, min(party) as party, count(distinct coalesce(party, '')) = 1 as is_sure,
    jsonb_agg(roles) as roles
  from waybill.api_keys group by tenant, subject
), first_told as (
  select distinct on (tenant, case_id, normalize(data ->> 'messageId'))
    tenant, case_id, case_type, normalize(data ->> 'messageId') as message_id, actor
  from waybill.events
  where kind = 'MESSAGE_DISPATCHED' and data ->> 'message' notnull
  order by tenant, case_id, normalize(data ->> 'messageId'), commit_id, n
)
select told.*, case when s.is_sure then s.party end as party, s.roles
from first_told told left join subjects s on s.tenant = told.tenant and s.subject = told.actor
where told.actor notnull and (s.is_sure is not true or s.party <> '');

update waybill.dispatches d set detail = (d.detail::jsonb || jsonb_build_object('sender', actor))::json
from sent
where (d.tenant, d.case_id, d.message_id) = (sent.tenant, sent.case_id, sent.message_id)
  and sent.party isnull`;

const SENDERS = `
select distinct sent.tenant, actor, case_type, party, roles, t.release
from sent join waybill.tenants t using (tenant) where party notnull order by 1`;

const MOVE = `
update waybill.dispatches d set message_id = moved.prefix || d.message_id
from json_to_recordset($1) moved (tenant text, actor text, case_type text, prefix text)
  join sent using (tenant, actor, case_type)
where (d.tenant, d.case_id, d.message_id) = (sent.tenant, sent.case_id, sent.message_id)`;

interface Sender {
  readonly tenant: string;
  readonly release: number;
  readonly actor: string;
  readonly case_type: string;
  readonly party: string;
  /** Of each of the subject's keys. */
  readonly roles: readonly (readonly string[])[];
}

/** The party as the fact of the sender's scope holds it. */
function partyOf({ party, roles, case_type }: Sender, { definitions }: Program): string {
  const fact = definitions
    .flatMap((it) => (it.kind === "role" && roles.flat().includes(it.name) ? it.scopes : []))
    .find(({ caseType }) => caseType === case_type)?.fact;
  const declared = definitions
    .flatMap((it) => (it.kind === "case" && it.name === case_type ? it.fields : []))
    .find(({ name }) => name === fact)?.type;
  const { kind } = (declared?.kind === "optional" ? declared.inner : declared) ?? {};
  if (kind === "Int" && /^-?\d+$/.test(party)) return String(Number(party));
  return kind === "Code" ? toCode(party) : party;
}

/** A build from before it would not find a partner's repeat, and would act on it again. */
export class BreakingPartnerMessageIds1798901841000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SENT);
    const programs = new Map<string, Program>();
    const moves = [];
    for (const sender of (await runner.query(SENDERS)) as Sender[]) {
      const { tenant, release, actor, case_type } = sender;
      if (!programs.has(tenant)) {
        const [{ program }] = (await runner.query(
          "select program from waybill.releases where tenant = $1 and number = $2",
          [tenant, release],
        )) as [{ program: Program }];
        programs.set(tenant, program);
      }
      const party = partyOf(sender, programs.get(tenant)!);
      moves.push({ tenant, actor, case_type, prefix: `\u001f${JSON.stringify(party)}\u001f` });
    }
    await runner.query(MOVE, [JSON.stringify(moves)]);
    await runner.query("drop table sent");
  }

  down(): Promise<void> {
    throw new Error("Two partners may now have used one id on a case. Restore a backup.");
  }
}
