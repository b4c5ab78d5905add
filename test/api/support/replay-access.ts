/* The entries of the access table for what a replay reads. */
export const replayOperations = ({ READERS }) => ({
  "Query.recordingIndex": { ask: () => "{ recordingIndex }", ok: [...READERS, "stranger"] },
  "Query.recordings": { ask: () => "{ recordings }", ok: [...READERS, "stranger"] },
  "Query.recordedRelease": {
    ask: () => "{ recordedRelease(number: 1) }",
    ok: [...READERS, "stranger"],
  },
  "Query.recordedTable": {
    ask: () => '{ recordedTable(table: "None", version: 1) }',
    ok: [],
    hidden: [...READERS, "stranger"],
  },
});
