import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { folderWith } from "../../test/support/folder.js";
import { VOYAGES } from "../../test/support/voyages.js";
import { withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import type { Scaled } from "../scale/run.js";

const LANES = 16;

/** A message and its repeat race, on two servers, the case that is about to come under its value. */
export function race(scaled: Scaled) {
  const rounds = scaled(10_000);
  return withInstallation(
    async ({ serve, connect, sql }) => {
      const clients = [await connect(await serve()), await connect(await serve())];
      async function play(round: number) {
        const container = `X${round}`;
        const gatedIn = { message: "GatedIn", id: "gate", payload: { container, n: 1 } };
        const booked = { message: "Booked", payload: { no: container, boxes: [container] } };
        const send = async (server: number, input: object, delayMs: number) => {
          await sleep(delayMs);
          await clients[(round + server) % 2].publishMany([input]);
        };
        await Promise.all([
          send(0, gatedIn, 0),
          send(1, booked, round % 7),
          send(1, gatedIn, round % 23),
        ]);
      }
      let next = 0;
      const lane = async () => {
        while (next < rounds) await play(next++);
      };
      await Promise.all(Array.from({ length: LANES }, lane));
      const right = await sql("select from waybill.cases where facts -> 'log' = '[1]'");
      strictEqual(right.length, rounds);
      const kept = await sql("select from waybill.dispatches where kind isnull");
      return [
        against("races in which the case took it exactly once", rounds),
        against("of those, where it was kept first", kept.length),
      ];
    },
    folderWith({ "voyages.way": VOYAGES }),
  );
}
