import type { Relay } from "../../kernel/frames.js";
import { addressRelay } from "../../kernel/messages/address.js";
import { isFoundBy } from "../../kernel/messages/by-index.js";
import { standingOf } from "../../kernel/transition/index-values.js";
import { equal } from "../../values/equal.js";
import type { World } from "./commands.js";

/** Where a message goes that the case has just published, by its key or by an index. */
export function destinationsOf({ simulation: { releases, clock }, subject }: World, relay: Relay) {
  const release = releases.current;
  const { address, command } = addressRelay(release, relay, clock.now);
  const { caseType, every } = release.linked.get("message", relay.message);
  const toItself =
    caseType === subject.address.type &&
    (command.kind === "publish" && command.by
      ? isFoundBy(release, standingOf(subject.state.case), command.by)
      : equal(address.key, subject.address.key));
  return { toItself, toOthers: !toItself || Boolean(every) };
}
