import type { MigrationInterface, QueryRunner } from "typeorm";

/*
 * Ids are microseconds and times are milliseconds since the epoch, as the kernel gives them.
 * There are no foreign keys between a case and its rows: one statement writes them together, and
 * `db verify` looks for orphans. Every index here costs time at each step, so most are partial.
 */

/** What every row of a case has. The primary key is also the order of lists across cases. */
const ROW = `
  tenant text collate "C" not null,
  case_id bigint not null,
  id bigint not null,
  version integer not null,
  live boolean not null`;

/** Rows that are rewritten often are not worth compressing while they fit a page. */
const UNCOMPRESSED = "toast_tuple_target = 8160";

const TENANTS = `
create table waybill.tenants (
  tenant text collate "C" primary key,
  release integer not null default 0,
  created_at timestamptz not null default now()
);

create table waybill.api_keys (
  id uuid primary key default gen_random_uuid(),
  tenant text collate "C" not null references waybill.tenants,
  hash bytea not null unique,
  subject text not null,
  grants text[] not null default '{}',
  roles text[] not null default '{}',
  party text,
  created_at timestamptz not null default now(),
  revoked_at timestamptz
);

create table waybill.releases (
  tenant text collate "C" not null references waybill.tenants,
  number integer not null,
  commit text,
  deployed_at timestamptz not null default now(),
  deployed_by text not null,
  program json not null,
  versions json not null,
  sources json not null,
  contracts json not null,
  lineage json not null,
  primary key (tenant, number)
);

create table waybill.workers (
  id text collate "C" primary key,
  pool_id text,
  offer json not null,
  has_room boolean not null,
  heartbeat_at timestamptz not null default now()
) with (fillfactor = 20);`;

const CASES = `
create table waybill.cases (
  tenant text collate "C" not null,
  id bigint not null,
  stamp bigint not null,
  wake_at bigint,
  version integer not null,
  type text collate "C" not null,
  key text collate "C" not null,
  facts jsonb not null,
  ledger json not null,
  primary key (tenant, id)
) with (fillfactor = 70);
create unique index cases_address on waybill.cases (tenant, type, key);
create index cases_type on waybill.cases (tenant, type, id);
create index cases_facts on waybill.cases using gin (facts jsonb_path_ops);
create index cases_wake on waybill.cases (tenant, wake_at) where wake_at is not null;

create table waybill.events (
  commit_id bigint not null,
  case_id bigint,
  stamp bigint,
  at bigint not null,
  process_id bigint,
  workflow_id bigint,
  task_id bigint,
  n integer not null,
  version integer,
  tenant text collate "C" not null,
  case_type text collate "C",
  kind text collate "C" not null,
  actor text,
  process text collate "C",
  role text collate "C",
  data json not null,
  primary key (commit_id, n)
);
create index events_case on waybill.events (tenant, case_id, commit_id);`;

const INSTANCES = `
create table waybill.processes (${ROW},
  process text collate "C" not null,
  process_version integer not null,
  release integer not null,
  state text collate "C" not null,
  reason text,
  started_at bigint not null,
  ended_at bigint,
  progress json not null,
  primary key (tenant, id, case_id)
);
create index processes_case on waybill.processes (tenant, case_id, live, version);
create index processes_facets on waybill.processes (tenant, state, process, id, case_id);
create index processes_live on waybill.processes (tenant, process, id, case_id) where live;
create index processes_release on waybill.processes (tenant, release, id, case_id);

create table waybill.workflows (${ROW},
  process_id bigint not null,
  workflow text collate "C" not null,
  workflow_version integer not null,
  release integer not null,
  role text collate "C" not null,
  role_version integer not null,
  state text collate "C" not null,
  outcome text,
  output json not null,
  reason text,
  started_at bigint not null,
  ended_at bigint,
  progress json not null,
  primary key (tenant, id, case_id)
) with (${UNCOMPRESSED});
create index workflows_case on waybill.workflows (tenant, case_id, live, version);

-- A frame is rewritten at each step. Indexing its version only roughly lets most of those updates
-- leave the indexes alone and reuse the page's own free space.
create table waybill.frames (${ROW},
  era integer not null generated always as (version / 64) stored,
  body text not null,
  primary key (tenant, id, case_id)
) with (fillfactor = 50, ${UNCOMPRESSED});
create index frames_case on waybill.frames (tenant, case_id, live, era);`;

const TASKS = `
create table waybill.tasks (${ROW},
  held boolean not null,
  holds_slot boolean not null,
  process_id bigint not null,
  workflow_id bigint not null,
  ended_at bigint,
  release integer not null,
  role text collate "C" not null,
  step text collate "C" not null,
  kind text collate "C" not null,
  skill text collate "C",
  state text collate "C" not null,
  case_type text collate "C" not null,
  assignee text collate "C",
  worker text collate "C",
  input json not null,
  result json not null,
  detail json not null,
  primary key (tenant, id, case_id)
) with (${UNCOMPRESSED});
create index tasks_case on waybill.tasks (tenant, case_id, live, version);
create index tasks_facets on waybill.tasks
  (tenant, state, role, step, kind, case_type, id, case_id);
create index tasks_planned on waybill.tasks (tenant, skill, id, case_id) where state = 'PLANNED';
create index tasks_slots on waybill.tasks (tenant, skill) where holds_slot;
create index tasks_held on waybill.tasks (tenant, id, case_id) where held;
create index tasks_assignee on waybill.tasks (tenant, assignee, id, case_id)
  where assignee is not null;`;

const MESSAGES = `
create table waybill.dispatches (${ROW},
  message_id text collate "C" not null,
  message text collate "C",
  kind text collate "C",
  payload json not null,
  detail json not null,
  primary key (tenant, id, case_id)
);
create index dispatches_case on waybill.dispatches (tenant, case_id, live, version);
create index dispatches_facets on waybill.dispatches (tenant, kind, id, case_id);
create unique index dispatches_message_id on waybill.dispatches (tenant, case_id, message_id);

create table waybill.deliveries (${ROW},
  task_id bigint not null,
  role text collate "C" not null,
  channel text collate "C" not null,
  state text collate "C" not null,
  payload json not null,
  detail json not null,
  primary key (tenant, id, case_id)
);
create index deliveries_case on waybill.deliveries (tenant, case_id, live, version);
create index deliveries_facets on waybill.deliveries (tenant, state, channel, role, id, case_id);

create table waybill.alerts (${ROW},
  text text not null,
  role text collate "C",
  owner text,
  task_id bigint,
  resolved_at bigint,
  primary key (tenant, id, case_id)
);
create index alerts_case on waybill.alerts (tenant, case_id, live, version);
create index alerts_role on waybill.alerts (tenant, role, live, id, case_id);
create index alerts_open on waybill.alerts (tenant, id, case_id) where live;`;

/** The last two indexes find what may cite a file. They hold only the rows that mention one. */
const EVIDENCE = `
create table waybill.evidence (
  tenant text collate "C" not null,
  id text collate "C" not null,
  sha256 text collate "C" not null,
  size bigint not null,
  media_type text not null,
  origin text not null,
  stored_by text,
  party text,
  stored_at timestamptz not null default now(),
  fingerprint bytea not null,
  link_key bytea not null,
  primary key (tenant, id),
  unique (tenant, fingerprint)
);

create table waybill.evidence_chunks (
  tenant text collate "C" not null,
  sha256 text collate "C" not null,
  position bigint not null,
  bytes bytea not null,
  primary key (tenant, sha256, position)
);
-- Photos and PDFs are compressed already.
alter table waybill.evidence_chunks alter bytes set storage external;

create function waybill.evidence_ids(text) returns text[]
  language sql immutable strict parallel safe
  as $$ select array(select found[1] from regexp_matches($1, 'ev_[0-9a-f]{32}', 'g') found) $$;
create index cases_evidence on waybill.cases using gin (waybill.evidence_ids(facts::text))
  where strpos(facts::text, '"ev_') > 0;
create index tasks_evidence on waybill.tasks using gin (waybill.evidence_ids(detail::text))
  where strpos(detail::text, '"ev_') > 0;`;

/**
 * A delivery's place in the outbox is fixed by the statement that writes it, so the binding that it
 * takes is exactly the one in force. `arrivals` is only ever appended to by commits, which
 * therefore never wait for each other, or for a worker, over a destination.
 */
const OUTBOX = `
create table waybill.bindings (
  tenant text collate "C" not null references waybill.tenants,
  channel text collate "C" not null,
  version integer not null,
  connector text not null,
  settings json not null,
  place text not null,
  route integer not null,
  bound_by text not null,
  bound_at timestamptz not null default now(),
  primary key (tenant, channel, version)
);

create table waybill.provider_tokens (
  tenant text collate "C" not null,
  name text collate "C" not null,
  version integer not null,
  sealed bytea,
  renewing_until timestamptz not null,
  primary key (tenant, name)
);

create table waybill.arrivals (
  destination text collate "C" not null,
  tenant text collate "C" not null,
  channel text collate "C" not null
);

create table waybill.destinations (
  id text collate "C" primary key,
  tenant text collate "C" not null,
  channel text collate "C" not null,
  holder text collate "C",
  due_at bigint,
  memory json not null default '{}'
);
create index destinations_due on waybill.destinations (tenant, channel, due_at);
create index destinations_held on waybill.destinations (holder) where holder is not null;

alter table waybill.deliveries
  add binding_version integer,
  add destination text collate "C" not null,
  add position bigint generated always as identity;
create index deliveries_waiting on waybill.deliveries (destination, position)
  where state = 'ACCEPTED';
create index deliveries_doubted on waybill.deliveries (((detail ->> 'askAt')::bigint))
  where state = 'UNKNOWN';

create function waybill.enter_outbox() returns trigger language plpgsql as $$
declare
  binding record;
begin
  if tg_op = 'INSERT' then
    select version, route, settings ->> 'to' as usual into binding from waybill.bindings
    where tenant = new.tenant and channel = new.channel order by version desc limit 1;
    new.binding_version := binding.version;
    new.destination := md5(concat_ws(' ',
      new.tenant, new.channel, coalesce(binding.route, 1), nullif(new.detail ->> 'to', binding.usual)));
  end if;
  insert into waybill.arrivals values (new.destination, new.tenant, new.channel);
  return new;
end $$;
create trigger accepted before insert on waybill.deliveries
  for each row execute function waybill.enter_outbox();
-- One that is to go again, or that no longer keeps those behind it waiting.
create trigger requeued before update on waybill.deliveries for each row
  when (old.state <> new.state and (new.state = 'ACCEPTED' or old.detail -> 'retryAt' is not null))
  execute function waybill.enter_outbox();`;

/** A queue: a row goes once its case has it, photos and all. */
const INBOX = `
create table waybill.inbox (
  position bigint generated always as identity primary key,
  tenant text collate "C" not null,
  channel text collate "C" not null,
  key text collate "C" not null,
  thread text collate "C" not null,
  binding_version integer not null,
  item json not null,
  post_id bigint,
  results json not null default '[]',
  tries integer not null default 0,
  leased boolean not null default false,
  due_at timestamptz not null default now(),
  first_tried_at timestamptz,
  unique (tenant, channel, key)
);
create index inbox_new on waybill.inbox (position) where post_id is null;`;

export class Initial1798761600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      [TENANTS, CASES, INSTANCES, TASKS, MESSAGES, OUTBOX, INBOX, EVIDENCE].join("\n"),
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      drop table waybill.alerts, waybill.deliveries, waybill.dispatches, waybill.tasks,
        waybill.frames, waybill.workflows, waybill.processes, waybill.events, waybill.cases,
        waybill.workers, waybill.releases, waybill.api_keys, waybill.tenants, waybill.evidence,
        waybill.evidence_chunks, waybill.bindings, waybill.provider_tokens, waybill.arrivals,
        waybill.destinations, waybill.inbox;
      drop function waybill.evidence_ids, waybill.enter_outbox`);
  }
}
