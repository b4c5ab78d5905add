import type { Role } from "../../../ir/definition.js";
import { withoutNull } from "../../../values/declarations.js";
import type { Clauses } from "../clauses.js";
import type { Checker } from "../scope.js";
import { isOneOf, UNKNOWN } from "../types.js";

/** An alert goes to the role's owner, and gives a channel nothing but its text. */
export function checkAlertChannels(clauses: Clauses, checker: Checker): Role["alertsTo"] {
  const { catalogue, report } = checker;
  if (!clauses.has("alerts to")) return undefined;
  const channels = new Set<string>();
  for (const name of clauses.all("alerts to").flatMap(({ names }) => names)) {
    const channel = catalogue.find(name, "channel");
    if (!channel) continue;
    channels.add(channel.name);
    const refuse = (why: string, hint: string) =>
      report.error("invalid-alerts", name.span, why, hint);
    const text = channel.slots.get("text")?.field.type;
    const needed = [...channel.slots.values()].find(
      ({ field, node }) => field.name !== "text" && field.type.kind !== "optional" && !node.default,
    );
    if (!text || (text !== UNKNOWN && !isOneOf(withoutNull(text), ["Text"]))) {
      refuse(
        `${channel.name} has no parameter \`text: Text\``,
        "an alert is sent as that parameter",
      );
    } else if (needed) {
      const why = `an alert has no value for \`${needed.field.name}\` of ${channel.name}`;
      refuse(why, "give the parameter a default, or make it optional");
    } else if (!clauses.has("owner")) {
      refuse("alerts go to the role's owner, and it has none", 'add `owner "name"`');
    }
  }
  return [...channels];
}
