import type { Attempt } from "../kernel/outcome.js";
import { fieldOf } from "../values/fields.js";
import { Refusal } from "../values/refusal.js";
import { quote } from "../values/text.js";
import type { CaseMessage } from "./config.js";
import type { AttemptLocation } from "./host.js";

/**
 * The evidence that an attempt may read and cite. Only a field of type `Evidence` gives any: an id
 * that a sender has merely typed into a text has passed no check.
 */
export class GivenEvidence {
  private readonly ids: Set<string>;

  constructor(location: AttemptLocation, attempt: Attempt, messages: readonly CaseMessage[]) {
    const { linked, address } = location;
    const { task, facts } = attempt;
    const inFacts = (linked.find("case", address.type)?.fields ?? []).flatMap(({ name, type }) =>
      linked.evidenceIn(type, fieldOf(facts, name)),
    );
    const inMessages = messages.flatMap(({ message, payload }) => {
      if (!linked.find("message", message)) return [];
      const type = { kind: "record", name: message } as const;
      return linked.evidenceIn(type, linked.conform(type, payload));
    });
    this.ids = new Set([...(task.detail.evidence ?? []), ...inFacts, ...inMessages]);
  }

  /** For what a tool has answered or the handler has stored. */
  add(id: string): void {
    this.ids.add(id);
  }

  require(id: string): void {
    if (this.ids.has(id)) return;
    throw new Refusal("FORBIDDEN", `the task was not given the evidence ${quote(String(id))}`);
  }
}
