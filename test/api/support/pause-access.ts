/* The entries of the access table for pauses. */
const change = (name) => (it) =>
  `mutation { ${name}(kind: PROCESS_INSTANCE, target: "${it.process}", reason: "why") { paused } }`;

const prepare = (it) => it.home.admin.get(change("pause")(it));

export const pauseOperations = ({ READERS, byOperators }) => ({
  "Query.pauses": {
    prepare,
    ask: () => "{ pauses { target } }",
    ok: READERS,
    hidden: ["stranger"],
  },
  "Query.pausableNames": {
    ask: () => "{ pausableNames(kind: SKILL) }",
    ok: [...READERS, "stranger"],
  },
  "Query.pausedInstanceCount": {
    prepare,
    ask: () => "{ pausedInstanceCount }",
    ok: READERS,
    hidden: ["stranger"],
  },
  "Mutation.pause": { ask: change("pause"), ...byOperators },
  "Mutation.unpause": {
    prepare,
    ask: change("unpause"),
    ...byOperators,
  },
});

export const PAUSE_FIELDS = {
  Pause: { fields: "kind target paused reason actor at processInstance" },
};
