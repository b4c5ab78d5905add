import { Initial1798761600000 } from "./1798761600000-initial.js";
import { Feed1798761700000 } from "./1798761700000-feed.js";
import { Upkeep1798761800000 } from "./1798761800000-upkeep.js";
import { Seats1798848000000 } from "./1798848000000-seats.js";
import { TopicBlocks1798848100000 } from "./1798848100000-topic-blocks.js";
import { NormalText1798900001000 } from "./1798900001000-normal-text.js";
import { BreakingPlainTasks1798901802000 } from "./1798901802000-breaking-plain-tasks.js";
import { Origin1798901810000 } from "./1798901810000-origin.js";
import { Tenures1798901812000 } from "./1798901812000-tenures.js";
import { BreakingTimers1798901820000 } from "./1798901820000-breaking-timers.js";
import { SkillSlots1798901821000 } from "./1798901821000-skill-slots.js";
import { ArrivalsIdentity1798901829000 } from "./1798901829000-arrivals-identity.js";
import { BreakingPartnerMessageIds1798901841000 } from "./1798901841000-breaking-partner-message-ids.js";
import { BreakingParties1798911931000 } from "./1798911931000-breaking-parties.js";
import { TableVersions1798911949000 } from "./1798911949000-table-versions.js";
import { IndexEntries1798920145000 } from "./1798920145000-index-entries.js";
import { TaskOrder1798920145000 } from "./1798920145000-task-order.js";
import { RatesAndPauses1798920210000 } from "./1798920210000-rates-and-pauses.js";
import { Search1798920220000 } from "./1798920220000-search.js";
import { Polls1798920240000 } from "./1798920240000-polls.js";
import { Reports1798920300000 } from "./1798920300000-reports.js";
import { CommentFiles1798920250000 } from "./1798920250000-comment-files.js";
import { InboxOrder1798920310000 } from "./1798920310000-inbox-order.js";
import { SortKeyBlocks1798920315000 } from "./1798920315000-sort-key-blocks.js";
import { KeyExpiry1798920321000 } from "./1798920321000-key-expiry.js";
import { ClaimUptime1798930000000 } from "./1798930000000-claim-uptime.js";
import { AcceptedPromotion1798930010000 } from "./1798930010000-accepted-promotion.js";
import { FactParts1798930100000 } from "./1798930100000-fact-parts.js";
import { NewestCases1798930105000 } from "./1798930105000-newest-cases.js";
import { SettledCommits1798930110000 } from "./1798930110000-settled-commits.js";
import { WorkerSession1798930120000 } from "./1798930120000-worker-session.js";
import { BreakingInnerFactParts1798940000000 } from "./1798940000000-breaking-inner-fact-parts.js";
import { KeyedJobs1798940010000 } from "./1798940010000-keyed-jobs.js";

export const MIGRATIONS = [
  Initial1798761600000,
  Feed1798761700000,
  Upkeep1798761800000,
  Seats1798848000000,
  TopicBlocks1798848100000,
  NormalText1798900001000,
  BreakingPlainTasks1798901802000,
  Origin1798901810000,
  Tenures1798901812000,
  BreakingTimers1798901820000,
  SkillSlots1798901821000,
  ArrivalsIdentity1798901829000,
  BreakingPartnerMessageIds1798901841000,
  BreakingParties1798911931000,
  TableVersions1798911949000,
  IndexEntries1798920145000,
  TaskOrder1798920145000,
  RatesAndPauses1798920210000,
  Search1798920220000,
  Polls1798920240000,
  CommentFiles1798920250000,
  Reports1798920300000,
  InboxOrder1798920310000,
  SortKeyBlocks1798920315000,
  KeyExpiry1798920321000,
  ClaimUptime1798930000000,
  AcceptedPromotion1798930010000,
  FactParts1798930100000,
  NewestCases1798930105000,
  SettledCommits1798930110000,
  WorkerSession1798930120000,
  BreakingInnerFactParts1798940000000,
  KeyedJobs1798940010000,
];
