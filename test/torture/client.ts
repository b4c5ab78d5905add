import { setTimeout as sleep } from "node:timers/promises";
import type { Unchecked } from "../support/unchecked.js";

/** Longer than any freeze, so that only a request which hangs meets it. */
const LONGEST_WAIT_MS = 60_000;

export const PUBLISH = `mutation ($input: PublishInput!) {
  publish(input: $input) { dispatch { id } }
}`;
export const CLAIM = `mutation ($skill: String!, $leaseSeconds: Int) {
  claimTasks(skills: [$skill], limit: 100, leaseSeconds: $leaseSeconds, waitSeconds: 1) {
    leaseToken taskId attempt input
  }
}`;
export const COMPLETE = `mutation ($leaseToken: String!, $result: JSON) {
  completeTask(leaseToken: $leaseToken, result: $result) { id }
}`;
export const CORRECT = `mutation ($id: ID!, $version: Int!, $correction: JSON) {
  decideReview(
    input: { id: $id, expectedVersion: $version, decision: CORRECT, correction: $correction }
  ) { id }
}`;

/** A caller of the API at `server.url`, which is undefined while the server is down. */
export function clientOf(server: { url?: string }, key: string) {
  /** Gives the root field's `value`, or else a `code`: NO_ANSWER if the connection failed. */
  async function ask(query: string, variables = {}): Promise<Unchecked> {
    if (!server.url) return { code: "NO_ANSWER" };
    try {
      const response = await fetch(`${server.url}/graphql`, {
        method: "POST",
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify({ query, variables }),
        signal: AbortSignal.timeout(LONGEST_WAIT_MS),
      });
      const body: Unchecked = await response.json();
      const [error] = body.errors ?? [];
      if (error) return { code: error.extensions?.code ?? "NO_CODE", message: error.message };
      if (!body.data) return { code: `HTTP_${response.status}`, message: JSON.stringify(body) };
      return { value: Object.values(body.data)[0] };
    } catch (error) {
      return { code: error.name === "TimeoutError" ? "HUNG" : "NO_ANSWER", message: error.message };
    }
  }

  /** The value of a request that must succeed at its first try. */
  async function get(query: string, variables = {}) {
    const { value, code, message } = await ask(query, variables);
    if (code) throw new Error(`${code}: ${message}`);
    return value;
  }

  /** Repeats a request for as long as its outcome is unknown, as a careful caller does. */
  async function insist(query: string, variables, signal: AbortSignal) {
    for (;;) {
      const answer = await ask(query, variables);
      if (!isUnknown(answer) || signal.aborted) return answer;
      await sleep(250);
    }
  }

  return { ask, get, insist };
}

/** Whether the request may or may not have had its effect. */
export function isUnknown({ code }): boolean {
  return code === "NO_ANSWER" || code === "UNAVAILABLE";
}
