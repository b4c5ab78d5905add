import type { Command } from "../commands.js";
import { inForm, isForwardedId, isPartnersId, sentId } from "./message-id.js";

const NO_IDS: readonly string[] = [];

export function messageIdOf(command: Command): string | undefined {
  return "messageId" in command ? command.messageId : undefined;
}

/**
 * The ids under which a case may have the command's message already. An upgrade left a partner's
 * message under the bare id, with its `sender`, if it could not tell that sender's party.
 */
export function knownIdsOf(command: Command): readonly string[] {
  const id = messageIdOf(command);
  if (id === undefined) return NO_IDS;
  if (command.kind !== "publish" || isForwardedId(id)) return [id];
  const ids = command.formerId ? [id, command.formerId] : [id];
  // The case of its value may have been pruned, while a case that had it from there lives on.
  if (command.by) return ids.flatMap((each) => [each, inForm(each, "taken"), inForm(each, "copy")]);
  return isPartnersId(id) ? [...ids, ...ids.map((each) => sentId(each).id)] : ids;
}
