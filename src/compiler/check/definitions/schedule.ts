import type { Expression } from "../../../../grammar/syntax/expression.js";
import type { Schedule } from "../../../ir/definition.js";
import { InvalidCron, parseCron } from "../../../rules/ticks/cron.js";
import { quote } from "../../../values/text.js";
import type { CatalogueEntry } from "../catalogue.js";
import { plainText } from "../expressions/literals.js";
import { type Checker, createScope } from "../scope.js";
import { checkBlock } from "../statements/block.js";
import { INSTANT } from "../types.js";
import { checkZone } from "../zone.js";
import { writtenOut } from "./named-constant.js";

const CRON_HINT =
  'write the minute, hour, day, month and weekday, as in "30 2 * * *" for 02:30 each day';

export function checkSchedule(
  { name, node }: CatalogueEntry<"schedule">,
  checker: Checker,
): Schedule {
  const cron = checkCron(writtenOut(node.cron, checker), checker);
  const zone = checkZone(node.zone, checker);
  const scope = createScope(checker, { description: "a schedule" });
  if (node.as) scope.names.bindAs(node.as, INSTANT);
  const body = checkBlock(node.body, { in: "schedule", scope });
  const as = node.as && { as: node.as.text };
  return { kind: "schedule", name, cron, zone, catchUp: node.catchUp, ...as, body };
}

/** Gives it with single spaces, so that a change of spacing is no change of the schedule. */
function checkCron(node: Expression, { report }: Checker): string {
  const text = plainText(node)?.trim().replaceAll(/\s+/g, " ");
  if (text === undefined) {
    const message = "a cron text is written in quotes with no `${…}`, here or in a `const`";
    report.error("invalid-cron", node.span, message, CRON_HINT);
    return "";
  }
  try {
    // No year is written, so a text that matches at all matches in every 400 years.
    if (parseCron(text).next(0) === null) {
      const hint = "none of its months has such a day; `L` is the last day of a month";
      report.error("never-fires", node.span, `${quote(text)} never fires`, hint);
    }
  } catch (error) {
    if (!(error instanceof InvalidCron)) throw error;
    const message = `${quote(text)} is not a cron text: ${error.message}`;
    report.error("invalid-cron", node.span, message, CRON_HINT);
  }
  return text;
}
