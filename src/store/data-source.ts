import pg from "pg";
import { DataSource, DefaultNamingStrategy } from "typeorm";
import { MIGRATIONS } from "../../migrations/index.js";
import { ConnectionPool, type PoolOptions } from "./connection-pool.js";
import { PauseEntity, RateStartsEntity, RateWaiterEntity } from "./entities/admission.js";
import { CaseEntity, EventEntity } from "./entities/case.js";
import { columnName } from "./entities/columns.js";
import { EvidenceChunkEntity, EvidenceEntity } from "./entities/evidence.js";
import { FactPartEntity } from "./entities/fact-part.js";
import { CommitEntity, FeedHeadEntity, FeedTopicEntity, PruningEntity } from "./entities/feed.js";
import { InboxEntity } from "./entities/inbox.js";
import { PollEntity } from "./entities/poll.js";
import { IndexEntryEntity } from "./entities/index-entry.js";
import { FrameEntity, ProcessEntity, WorkflowEntity } from "./entities/instance.js";
import { AlertEntity, DeliveryEntity, DispatchEntity } from "./entities/message.js";
import { OriginEntity } from "./entities/origin.js";
import { BindingEntity, DestinationEntity, ProviderTokenEntity } from "./entities/outbox.js";
import { ReportEntryEntity, ReportHeadEntity } from "./entities/report.js";
import {
  CaseSortKeyEntity,
  CaseWordsEntity,
  PartWordsEntity,
  SearchCoverageEntity,
  SearchHeadEntity,
} from "./entities/search.js";
import { TableVersionEntity } from "./entities/table-version.js";
import { TaskEntity } from "./entities/task.js";
import { ApiKeyEntity, ReleaseEntity, TenantEntity } from "./entities/tenant.js";
import { ClaimUptimeEntity, SkillSlotsEntity, WorkerEntity } from "./entities/worker.js";

const ENTITIES = [
  TenantEntity,
  ApiKeyEntity,
  ReleaseEntity,
  TableVersionEntity,
  WorkerEntity,
  ClaimUptimeEntity,
  SkillSlotsEntity,
  RateStartsEntity,
  RateWaiterEntity,
  PauseEntity,
  OriginEntity,
  CaseEntity,
  FactPartEntity,
  EventEntity,
  IndexEntryEntity,
  SearchHeadEntity,
  SearchCoverageEntity,
  CaseWordsEntity,
  PartWordsEntity,
  CaseSortKeyEntity,
  ReportHeadEntity,
  ReportEntryEntity,
  ProcessEntity,
  WorkflowEntity,
  FrameEntity,
  TaskEntity,
  DispatchEntity,
  DeliveryEntity,
  AlertEntity,
  InboxEntity,
  PollEntity,
  BindingEntity,
  ProviderTokenEntity,
  DestinationEntity,
  EvidenceEntity,
  EvidenceChunkEntity,
  CommitEntity,
  FeedHeadEntity,
  FeedTopicEntity,
  PruningEntity,
];

class SnakeCaseNaming extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return columnName(property);
  }
}

export function createDataSource(options: PoolOptions): DataSource {
  return new DataSource({
    type: "postgres",
    driver: { ...pg, Pool: ConnectionPool },
    schema: "waybill",
    entities: ENTITIES,
    migrations: MIGRATIONS,
    namingStrategy: new SnakeCaseNaming(),
    installExtensions: false,
    // The default would print a failed migration, even one that is about to be tried again.
    logger: "debug",
    // This names `gen_random_uuid`, which PostgreSQL has without the extension.
    uuidExtension: "pgcrypto",
    extra: options,
  });
}
