import { quote } from "../../../values/text.js";
import { translate } from "../feel/translate.js";
import { nameOf } from "../model.js";
import { at, Untranslatable, within } from "../remark.js";
import { commonShape, enumOf, mismatch, optionalIf, type FeelType, UNKNOWN } from "../shape.js";
import { widened } from "../shape.js";
import type { Site } from "../site.js";
import { closed, NULL, shapeOfAll, type Term } from "../term.js";
import { childOf, childrenOf, type Element } from "../xml.js";
import type { DmnRule } from "./inputs.js";

export interface Output {
  readonly name: string;
  /** Holds every entry, and the default. */
  readonly shape: FeelType;
  /** One for each rule. */
  readonly entries: readonly Term[];
  readonly fallback: Term | undefined;
  /** Its values, from the highest priority to the lowest. */
  readonly ranking: readonly Term["constant"][] | undefined;
}

export function translateOutputs(table: Element, rules: readonly DmnRule[], site: Site): Output[] {
  const { model, types } = site;
  const clauses = childrenOf(table, "output");
  if (clauses.length === 0) throw new Untranslatable("the table has no output");
  const isOnly = clauses.length === 1;
  const wholeType = table.attributes["typeRef"] ?? site.typeRef;

  return clauses.map((clause, position) => {
    const { name: own, label, typeRef: ownType } = clause.attributes;
    const name = own || label || site.name;
    const place = isOnly ? "output" : `output ${quote(name)}`;
    return at(within(site.location, clause, place), () => {
      const whole = types.find(wholeType);
      const component = childrenOf(whole, "itemComponent").find((it) => nameOf(it) === name);
      const inherited = isOnly ? wholeType : childOf(component, "typeRef")?.text;
      const named = types.shapeOf(ownType ?? inherited);
      const isCollected = /COLLECT|ORDER/.test(table.attributes["hitPolicy"] ?? "");
      const declared = named.kind === "list" && isCollected ? named.item : named;
      const ranking = [
        childOf(clause, "outputValues"),
        types.allowedBy(types.find(ownType)),
        types.allowedBy(isOnly ? whole : component),
      ]
        .map((allowed) => model.listedValues(allowed))
        .find(Boolean);

      let seen =
        table.attributes["aggregation"] === "COUNT" || model.ignoresTypes ? UNKNOWN : declared;
      const valueOf = (entry: Element | undefined) => {
        const node = model.expression(entry);
        const value = node && closed(translate(node, site.scope, widened(declared)));
        const common = commonShape(seen, value?.shape ?? seen);
        if (!common) throw mismatch(value!.shape, seen);
        seen = common;
        return value;
      };
      const entries = rules.map(({ element, location }) => {
        const entry = childrenOf(element, "outputEntry")[position]!;
        return at(within(location, entry, place), () => valueOf(entry) ?? NULL);
      });
      const fallback = valueOf(childOf(clause, "defaultOutputEntry"));

      const values = fallback ? [...entries, fallback] : entries;
      const found = shapeOfAll(values, enumOf(name, ranking));
      const saysNothing = found.kind === "null" || found.kind === "unknown";
      const isWhole = declared.kind === "Int" && found.kind === "Int";
      const shape = saysNothing
        ? optionalIf(found.optional, declared)
        : isWhole
          ? found
          : widened(found);
      return { name, shape, entries, fallback, ranking };
    });
  });
}
