import type { EventRow } from "../../store/feed/event-rows.js";
import type { EventFilter } from "../../store/feed/read-history.js";
import { Refusal } from "../../values/refusal.js";
import { isStorable } from "../../values/text.js";

/** PostgreSQL takes no such text, and one subscriber's filter must not fail the read for all. */
export function checkFilter(filter: EventFilter): void {
  for (const field of ["caseType", "process", "role"] as const) {
    if (!isStorable(filter[field] ?? "")) {
      const message = `\`filter.${field}\` holds a NUL or half of a surrogate pair`;
      throw new Refusal("BAD_USER_INPUT", message, ["filter", field]);
    }
  }
}

export function matches(filter: EventFilter, event: EventRow): boolean {
  const { kinds, caseKey } = filter;
  return (
    (!kinds || kinds.includes(event.kind)) &&
    (filter.caseType ?? event.caseType) === event.caseType &&
    (filter.process ?? event.process) === event.process &&
    (filter.role ?? event.role) === event.role &&
    event.at > (filter.createdAfter ?? -Infinity) &&
    event.at < (filter.createdBefore ?? Infinity) &&
    (!caseKey ||
      (caseKey.length === event.caseKey?.length &&
        caseKey.every((part, index) => part === event.caseKey?.[index])))
  );
}
