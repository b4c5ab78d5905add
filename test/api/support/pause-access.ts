/* The entries of the access table for pauses. */
const change = (name) =>
  `mutation { ${name}(kind: SKILL, target: "Quote", reason: "outage") { paused } }`;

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
  "Mutation.pause": { ask: () => change("pause"), ...byOperators },
  "Mutation.unpause": {
    prepare: ({ home }) => home.admin.get(change("pause")),
    ask: () => change("unpause"),
    ...byOperators,
  },
});

export const PAUSE_FIELDS = {
  Pause: { fields: "kind target paused reason actor at processInstance" },
};
