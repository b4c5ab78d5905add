import { text as readText } from "node:stream/consumers";
import type { Erasure } from "../../runtime/erasure/erase.js";
import { createApiClient } from "../api-client.js";
import { counted, printResult } from "../terminal/output.js";
import type { RepairOptions } from "./find-parts.js";

const ERASE = `mutation ($type: String!, $key: [String!]!, $texts: [String!], $evidence: [ID!],
    $whole: Boolean, $reason: String!) {
  erase(type: $type, key: $key, texts: $texts, evidence: $evidence, whole: $whole, reason: $reason) {
    whole recordsChanged filesDeleted
  }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { text?: string[]; evidence?: string[]; whole?: boolean },
): Promise<void> {
  const { text = [], evidence, whole, reason } = options;
  const api = createApiClient();
  const lines = text.includes("-") ? (await readText(process.stdin)).split("\n") : [];
  const texts = [...text.filter((it) => it !== "-"), ...lines.filter((it) => it.trim() !== "")];
  const variables = JSON.stringify({ type, key, texts, evidence, whole, reason });
  const { erase } = await api<{ erase: Erasure }>(ERASE, variables);
  const what = whole ? "Deleted the case" : `Changed ${counted(erase.recordsChanged, "record")}`;
  printResult(options, erase, `${what}, and deleted ${counted(erase.filesDeleted, "file")}.`);
}
