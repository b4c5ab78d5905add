import { randomUUID } from "node:crypto";
import type { Skill } from "../../ir/definition.js";
import type { Id, TaskRow } from "../../kernel/rows.js";
import { rankOf } from "../../kernel/state/ready-tasks.js";
import { lossesOf } from "../../kernel/tasks/lost-attempts.js";
import { readReleasesWith } from "../../store/read-program.js";
import { countExternalAttempts, releaseSlots, reserveSlots } from "../../store/work/skill-slots.js";
import { readClaimedBy } from "../../store/work/tasks.js";
import { attachedBytes } from "../../kernel/transition/full-case.js";
import { sizeOf } from "../../values/size-of.js";
import type { CaseRef } from "../case-ref.js";
import type { ClaimRequest } from "../engine.js";
import type { Services } from "../work/services.js";
import type { KnownPauses } from "./known-pauses.js";
import type { PendingStarts } from "./pending-starts.js";
import { Rates } from "./rates.js";
import { type ReadyTask, readReady } from "./ready-tasks.js";
import type { Start } from "./reserved-starts.js";
import { isLimited, type ShareOwner, SkillShare } from "./skill-share.js";
import { isSuspect, mayRunTogether, Suspects } from "./suspects.js";
import { WorkerSlots } from "./worker-slots.js";

/*
 * Which task runs next. The kernel and the claims only ask, so a new rule goes here:
 *
 * - An order is that of `readReady` across cases, and of the kernel's ready tasks within one.
 * - A limit is one more test in `LocalAdmission.admit`, with a list to wait in, and one more
 *   filter in `findClaimable`. One that spans processes reserves its share, as `concurrency` and
 *   `rate` do.
 */

/** What a leased task holds. */
export interface Permit {
  /** To be asked once, just before its executor starts. Gives the reason if it no longer may. */
  begin(): string | undefined;
  /** Its executor has ended, maybe with a large result. */
  endRun(resultBytes?: number): void;
  /** Its end has been committed, or it has nothing to commit. To be called after `endRun`. */
  release(): void;
}

/** The task may not start yet. Once it is stored as ready, `wait` gets its case a later turn. */
export interface Declined {
  wait(): void;
}

/** The worker wakes every case with ready tasks when it hears that a pause has been lifted. */
const UNTIL_UNPAUSED: Declined = { wait() {} };

export const WITHDRAWN = {
  paused: "its skill was paused",
  pausedInstance: "its process instance was paused",
  lapsed: "its place in the skill's rate had lapsed",
};

/** Admits tasks to this process's worker. It is asked while a command is decided, so does no I/O. */
export class LocalAdmission {
  private readonly slots: WorkerSlots;
  private readonly suspects: Suspects;
  private readonly shares = new Map<string, SkillShare>();
  private readonly owner: ShareOwner;

  constructor(
    private readonly services: Services,
    capacity: number,
    workerId: () => string | undefined,
    private readonly pauses: KnownPauses,
    private readonly pendingStarts: PendingStarts,
  ) {
    const giveTurn = (caseRef: CaseRef) =>
      services.queue.submit(caseRef, { kind: "wake" }, { cause: "turn" }).catch(services.report);
    this.slots = new WorkerSlots(capacity, giveTurn);
    this.suspects = new Suspects(this.slots, giveTurn);
    this.owner = { rates: new Rates(services), workerId, giveTurn, room: () => this.slots.room };
  }

  get hasRoom(): boolean {
    return this.slots.hasRoom;
  }

  /** `isItsTurn` if the case was woken because it had waited. */
  admit(
    caseRef: CaseRef,
    task: TaskRow,
    skill: Skill,
    isItsTurn: boolean,
    factsBytes: number,
  ): Permit | Declined {
    const { slots, pauses } = this;
    if (pauses.has(caseRef.tenant, "SKILL", skill.name)) return UNTIL_UNPAUSED;
    const losses = lossesOf(task.detail);
    const suspects = isSuspect(losses) ? this.suspects : undefined;
    const share = isLimited(skill) ? this.shareOf(caseRef.tenant, skill.name) : undefined;
    if (suspects && !suspects.admits(caseRef, losses)) {
      return { wait: () => suspects.wait(caseRef, losses) };
    }
    if (share && !share.admits(skill, rankOf(task), isItsTurn)) return share;
    if (!suspects?.hasWorkerFor(caseRef) && !slots.admits(caseRef, isItsTurn)) {
      return { wait: () => slots.wait(caseRef, rankOf(task)) };
    }
    let bytes = sizeOf(task.input) + attachedBytes(task);
    slots.take(caseRef, bytes, factsBytes);
    share?.take(skill);
    let start = this.owner.rates.of(caseRef.tenant, skill)?.take();
    suspects?.take(losses);
    const endPending = this.pendingStarts.add();
    return {
      begin() {
        endPending();
        if (pauses.has(caseRef.tenant, "SKILL", skill.name)) return WITHDRAWN.paused;
        if (start && !start.isValid()) return WITHDRAWN.lapsed;
        start?.end(true);
        return (start = undefined);
      },
      endRun(resultBytes = 0) {
        endPending();
        start?.end(false);
        bytes += resultBytes;
        slots.release(caseRef, resultBytes);
      },
      release() {
        slots.freeMemory(caseRef.tenant, bytes);
        share?.release(skill);
        suspects?.release(losses);
      },
    };
  }

  /** Whether other workers should be called to the ready tasks that this one has left. */
  passesOn(tenant: string, skill: Skill): boolean {
    if (this.pauses.has(tenant, "SKILL", skill.name)) return false;
    return !isLimited(skill) || !this.hasRoom;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.shares.values()].map((share) => share.stop()));
    await this.owner.rates.stop();
  }

  private shareOf(tenant: string, skill: string): SkillShare {
    const name = `${tenant} ${skill}`;
    const share =
      this.shares.get(name) ?? new SkillShare(this.services, this.owner, { tenant, skill });
    this.shares.set(name, share);
    return share;
  }
}

/** How far a claim looks past suspects that must wait. */
const SUSPECTS_PASSED_OVER = 1000;
/** Longer than a claim's commit can take. It matters only if the process dies meanwhile. */
const CLAIM_RESERVATION_MS = 30_000;

/** The tasks to offer to an external worker, in order: only suspects, or none. */
export async function findClaimable(
  services: Services,
  tenant: string,
  request: ClaimRequest,
  except: readonly Id[],
): Promise<ReadyTask[]> {
  const read = async (limit: number) => {
    const lists = [...new Set(request.skills)].map((name) =>
      readWithFreeSlots(services, { tenant, name, limit, except }),
    );
    const tasks = (await Promise.all(lists)).flat().sort((a, b) => a.rank - b.rank || a.id - b.id);
    return [...new Map(tasks.map((task) => [`${task.caseId} ${task.id}`, task])).values()];
  };
  const tasks = await read(request.limit);
  if (!tasks.some(({ losses }) => isSuspect(losses))) return tasks;
  const suspects = await suspectsFor(services, tenant, request.worker, tasks);
  if (suspects.length > 0) return suspects;
  const more = await read(request.limit + SUSPECTS_PASSED_OVER);
  return more.filter(({ losses }) => !isSuspect(losses));
}

/** Runs `lease` on those of the tasks for which slots can be reserved, and holds these meanwhile. */
export async function withSlots<Result>(
  services: Services,
  { tenant, worker }: { readonly tenant: string; readonly worker: string },
  found: readonly ReadyTask[],
  lease: (admitted: readonly ReadyTask[]) => Promise<Result>,
): Promise<Result> {
  const { database } = services;
  const claim = { tenant, holder: randomUUID(), expiresInMs: CLAIM_RESERVATION_MS };
  const reserved: string[] = [];
  const reserve = (skill: string, concurrency: number, wanted: number) => {
    reserved.push(skill);
    return reserveSlots(database, { ...claim, skill, concurrency, wanted });
  };
  try {
    let tasks = found;
    if (tasks.some(({ losses }) => isSuspect(losses))) {
      // As the only slot of a made-up skill, so that two claims cannot each take a suspect.
      const isFirst = await reserve(`suspects of ${worker}`, 1, 1);
      tasks = isFirst ? await suspectsFor(services, tenant, worker, tasks) : [];
    }
    const limited = tasks.filter(({ skill }) => skill.concurrency);
    for (const name of new Set(limited.map(({ skill }) => skill.name))) {
      const ofSkill = limited.filter(({ skill }) => skill.name === name);
      const concurrency = Math.min(...ofSkill.map(({ skill }) => skill.concurrency!));
      const refused = ofSkill.slice(await reserve(name, concurrency, ofSkill.length));
      tasks = tasks.filter((task) => !refused.includes(task));
    }
    return await lease(tasks);
  } finally {
    const releases = reserved.map((skill) => releaseSlots(database, { ...claim, skill }));
    await Promise.all(releases).catch(services.report);
  }
}

/**
 * Gives the tasks that their rates allow. `starts` gets what was taken for them, which the caller must
 * end, and `spent` gets the skills that were refused, with when to ask again.
 */
export async function takeStarts(
  rates: Rates,
  tenant: string,
  tasks: readonly ReadyTask[],
  { starts, spent }: { starts: Map<ReadyTask, Start>; spent: Map<string, number> },
): Promise<ReadyTask[]> {
  const ratesOf = tasks.map(({ skill }) => rates.of(tenant, skill));
  for (const reserved of new Set(ratesOf)) {
    const wanting = tasks.filter((_, index) => ratesOf[index] === reserved);
    await reserved?.offer(wanting, async (count) => {
      for (const task of wanting.slice(0, count)) starts.set(task, reserved.take());
      if (count < wanting.length) spent.set(wanting[0]!.skill.name, reserved.retryAt);
    });
  }
  return tasks.filter((task) => !task.skill.rate || starts.has(task));
}

/** `name` is `Skill`, or `Skill@2`. The count saves a reservation that would be refused. */
async function readWithFreeSlots(
  services: Services,
  query: { tenant: string; name: string; limit: number; except: readonly Id[] },
): Promise<ReadyTask[]> {
  const { database } = services;
  const [skill = "", version] = query.name.split("@");
  const releases =
    version === undefined
      ? undefined
      : await readReleasesWith(database.pool, query.tenant, skill, version);
  const tasks = await readReady(services, { ...query, skill, releases, external: true });
  if (!tasks.some((task) => task.skill.concurrency)) return tasks;
  const running = await countExternalAttempts(database, query.tenant, skill);
  return tasks.filter((task) => running < (task.skill.concurrency ?? Infinity));
}

/** The first suspects among the tasks, as far as they may join those that the worker runs. */
async function suspectsFor(
  { database }: Services,
  tenant: string,
  worker: string,
  tasks: readonly ReadyTask[],
): Promise<ReadyTask[]> {
  const running = (await readClaimedBy(database, tenant, worker)).map(lossesOf);
  const together = running.filter(isSuspect);
  const suspects = tasks.filter(({ losses }) => isSuspect(losses));
  const end = suspects.findIndex(
    ({ losses }) => together.push(losses) && !mayRunTogether(together),
  );
  return end < 0 ? suspects : suspects.slice(0, end);
}
