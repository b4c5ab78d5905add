/* The entries of the access table for working as a team. Supervisors are tried in teamwork.test.ts. */

export const teamOperations = ({ ANYONE, OUTSIDERS, byDesk, ofStaff }) => ({
  "Query.workload": {
    ask: () => "{ workload { count } }",
    ok: ofStaff.ok.filter((it) => it !== "finance"),
    hidden: [...ofStaff.hidden, "finance"],
  },
  "Query.supervisedRoles": { ask: () => "{ supervisedRoles }", ok: [], hidden: ANYONE },
  "Mutation.addComment": {
    ask: (it) => `mutation { addComment(type: "BOOKING", key: "${it.no}", text: "hi") { id } }`,
    ok: ["operate", "admin", "shipper", "finance", "desk"],
    hidden: OUTSIDERS,
  },
  // Whoever does not see the review gets NOT_FOUND as its own result.
  "Mutation.decideReviews": {
    ask: () =>
      `mutation { decideReviews(inputs: { id: "none", expectedVersion: 1, decision: APPROVE }) { errorCode } }`,
    ok: [...byDesk.ok, ...byDesk.hidden],
  },
});

export const TEAM_FIELDS = {
  Workload: { fields: "assignee role workflow step count overdue" },
  DecideReviewResult: { fields: "review errorCode error" },
  Comment: { fields: "id author text shared createdAt evidence task" },
  CommentConnection: { fields: "nodes edges pageInfo" },
  CommentEdge: { fields: "cursor node" },
};
