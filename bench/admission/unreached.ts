import type { Installation } from "../installation/install.js";
import { median, printTable } from "../report.mjs";
import { call, untilAllEnded } from "./calls.js";

const STEPS_PER_CASE = 5;
const ROUNDS = 3;
const SKILLS = { Plain: "none", Rated: "rate", Slotted: "concurrency" };

/** What a limit costs when it is never reached. The skills take turns, after a round to warm up. */
export async function unreached(installation: Installation, { cases }) {
  const client = await installation.connect(await installation.serve());
  const runs = [];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const skill of Object.keys(SKILLS)) {
      const took = await installation.time(async () => {
        await call(client, cases, () => ({ skill }));
        await untilAllEnded(installation);
      });
      if (round > 0) runs.push({ skill, ...took });
    }
  }
  const of = (skill, key) => median(runs.filter((it) => it.skill === skill).map((it) => it[key]));
  const steps = cases * STEPS_PER_CASE;
  printTable(
    Object.entries(SKILLS).map(([skill, limit]) => ({
      limit,
      "steps a second": steps / of(skill, "seconds"),
      "% of the speed": (100 * of("Plain", "seconds")) / of(skill, "seconds"),
      "CPU µs a step": (1000 * of(skill, "cpuMs")) / steps,
    })),
  );
}
