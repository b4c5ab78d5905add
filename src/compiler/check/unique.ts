import type { Name } from "../../../grammar/syntax/span.js";
import type { Reporter } from "../reporter.js";

/** The items by name, in written order. One whose name is taken is reported and left out. */
export function uniqueByName<Item extends { readonly name: Name }>(
  items: readonly Item[],
  noun: string,
  report: Reporter,
): Map<string, Item> {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const { text, span } = item.name;
    const first = byName.get(text);
    if (!first) byName.set(text, item);
    else {
      const hint = `the first is at ${report.cite(first.name.span)}`;
      report.error("duplicate-name", span, `there is already ${noun} called \`${text}\``, hint);
    }
  }
  return byName;
}
