/* The entries of the access table for pauses. */
const change = (name) => (it) =>
  `mutation { ${name}(kind: PROCESS_INSTANCE, target: "${it.process}", reason: "why") { paused } }`;

export const pauseOperations = ({ READERS, byOperators }) => ({
  "Query.pauses": { ask: () => "{ pauses { target } }", ok: [...READERS, "stranger"] },
  "Query.pausableNames": {
    ask: () => "{ pausableNames(kind: SKILL) }",
    ok: [...READERS, "stranger"],
  },
  "Query.pausedInstanceCount": {
    ask: () => "{ pausedInstanceCount }",
    ok: [...READERS, "stranger"],
  },
  "Mutation.pause": { ask: change("pause"), ...byOperators },
  "Mutation.unpause": {
    prepare: (it) => it.home.admin.get(change("pause")(it)),
    ask: change("unpause"),
    ...byOperators,
  },
});

export const PAUSE_FIELDS = {
  Pause: { fields: "kind target paused reason actor at processInstance" },
};
