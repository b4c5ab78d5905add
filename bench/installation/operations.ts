export const PUBLISH = "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }";
export const PUBLISH_MANY =
  "mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { errorCode } }";

export const CLAIM = `mutation {
  claimTasks(skills: ["Pack"], limit: 50, waitSeconds: 1) { leaseToken input }
}`;
export const COMPLETE = `mutation ($token: String!, $result: JSON) {
  completeTask(leaseToken: $token, result: $result) { state }
}`;
export const APPROVE = `mutation ($id: ID!, $version: Int!) {
  decideReview(input: { id: $id, expectedVersion: $version, decision: APPROVE }) { decision }
}`;
