import type { FAULTS } from "./faults.js";

export interface Plan {
  /** The load runs at `stepsPerSecond` until this many are done, and every fault is over. */
  readonly steps: number;
  readonly stepsPerSecond: number;
  /** The faults of one lane follow one another, and those of different lanes overlap. */
  readonly lanes: readonly Lane[];
  /** Workers that are killed afterwards, with nothing else wrong, to time the recovery. */
  readonly timedKills: number;
}

export interface Lane {
  /** The API, or the index of a worker. */
  readonly victim?: "api" | number;
  readonly faults: Partial<Record<keyof typeof FAULTS, number>>;
}

const cuts = (each: number, ofAll: number) => ({
  "commit cut before it arrives": each,
  "commit cut after it arrives": each,
  "commit cut, arriving late": each,
  "all connections cut": ofAll,
});

/** One worker is spared: only one that has been up for a while takes over from others. */
export const SHORT: Plan = {
  steps: 1000,
  stepsPerSecond: 300,
  lanes: [
    { victim: 0, faults: { "SIGSTOP, SIGCONT": 1 } },
    { victim: 1, faults: { "kill -9": 1, SIGTERM: 1 } },
    { victim: "api", faults: { "kill -9": 1, SIGTERM: 1 } },
    { faults: { "PostgreSQL restarted": 1, "PostgreSQL killed": 1 } },
    { faults: cuts(8, 1) },
    { faults: { "a skill paused": 1 } },
  ],
  timedKills: 0,
};

export const LONG: Plan = {
  steps: 200_000,
  stepsPerSecond: 800,
  lanes: [
    ...[0, 1, 2].map((victim) => ({
      victim,
      faults: { "kill -9": 8, SIGTERM: 4, "SIGSTOP, SIGCONT": 4 },
    })),
    { victim: "api", faults: { "kill -9": 10, SIGTERM: 6, "SIGSTOP, SIGCONT": 4 } },
    { faults: { "PostgreSQL restarted": 10, "PostgreSQL killed": 10 } },
    { faults: cuts(130, 30) },
    { faults: { "a skill paused": 5 } },
  ],
  timedKills: 3,
};
