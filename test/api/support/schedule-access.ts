/* The entries of the access table for schedules. */
import { PACK } from "./pack.js";

const prepare = ({ home }) =>
  home.deploy(`${PACK} schedule YEARLY "0 0 1 1 *" in "UTC" { let a = 1 }`);

export const scheduleOperations = ({ READERS }) => ({
  "Query.schedules": {
    prepare,
    ask: () => "{ schedules { name } }",
    ok: READERS,
    hidden: ["stranger"],
  },
  "Mutation.fireSchedule": {
    prepare,
    ask: () => `mutation { fireSchedule(name: "YEARLY", reason: "a trial") { name } }`,
    ok: ["operate", "admin"],
    hidden: ["stranger"],
  },
});

export const SCHEDULE_FIELDS = {
  Schedule: { fields: "name cron zone catchUp nextTick lastTick lastFiring" },
  ScheduleFiring: { fields: "tick at actor reason error" },
};
