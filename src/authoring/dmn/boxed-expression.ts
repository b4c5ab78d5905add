import { quote } from "../../values/text.js";
import type { Argument, FeelScope } from "./feel/scope.js";
import { choose, contextOf, inOrder, listOf, translate } from "./feel/translate.js";
import { nameOf, variableOf } from "./model.js";
import { feelName } from "./names.js";
import { at, Untranslatable, within } from "./remark.js";
import { BOOL, type FeelType } from "./shape.js";
import type { Site } from "./site.js";
import { translateTable } from "./tables/translate-table.js";
import { NULL, type Term } from "./term.js";
import { childOf, childrenOf, type Element, textOf } from "./xml.js";

// prettier-ignore
const EXPRESSIONS = [
  "literalExpression", "decisionTable", "context", "invocation", "list", "relation", "conditional",
  "functionDefinition", "filter", "for", "some", "every",
];

function expressionsIn(holder: Element | undefined): Element[] {
  return holder?.children.filter(({ tag }) => EXPRESSIONS.includes(tag)) ?? [];
}

/** The value of what a decision, an entry or a binding holds. */
export function translateHeld(holder: Element | undefined, site: Site, hint?: FeelType): Term {
  const [box] = expressionsIn(holder);
  if (!box) throw new Untranslatable("it has no table or expression", site.location);
  return translateBox(box, site, hint);
}

function translateBox(box: Element, outer: Site, hint?: FeelType): Term {
  const site = { ...outer, location: { ...outer.location, line: box.line } };
  const item = hint?.kind === "list" ? hint.item : undefined;
  const part = (element: Element, place: string, more: Partial<Site> = {}): Site => ({
    ...site,
    typeRef: undefined,
    location: within(site.location, element, place),
    ...more,
  });
  const held = (holder: Element | undefined, place: string): Argument => {
    return (wanted) => translateHeld(holder, part(holder ?? box, place), wanted);
  };

  return at(site.location, () => {
    switch (box.tag) {
      case "literalExpression": {
        const node = site.model.expression(box);
        return node ? translate(node, site.scope, hint) : NULL;
      }
      case "decisionTable":
        return translateTable(box, site);
      case "context": {
        const entries = childrenOf(box, "contextEntry").map((entry) => {
          const variable = variableOf(entry);
          const name = variable && nameOf(variable);
          const typeRef = variable ? variable.attributes["typeRef"] : site.typeRef;
          const place = name === undefined ? "result" : `entry ${quote(name)}`;
          const translateEntry = (scope: FeelScope, wanted?: FeelType) => {
            const inner = part(entry, place, { scope, typeRef, name: name ?? site.name });
            return translateHeld(entry, inner, wanted ?? site.types.shapeOf(typeRef));
          };
          return { name, translate: translateEntry };
        });
        return contextOf(entries, site.scope, hint);
      }
      case "invocation": {
        const name = feelName(textOf(childOf(box, "literalExpression")));
        const callable = site.scope.callable(name);
        if (!callable) throw new Untranslatable(`there is no knowledge model ${quote(name)}`);
        const bound = childrenOf(box, "binding").filter((it) => expressionsIn(it).length > 0);
        const args = bound.map((binding): [string, Argument] => {
          const parameter = nameOf(childOf(binding, "parameter") ?? binding);
          return [parameter, held(binding, `parameter ${quote(parameter)}`)];
        });
        return callable.call(inOrder(callable.parameters, args));
      }
      case "conditional": {
        const branch = (tag: string) => held(childOf(box, tag), tag);
        return choose(branch("if")(BOOL), branch("then"), branch("else"), hint);
      }
      case "list":
        return listOf(
          expressionsIn(box).map((it, index) =>
            translateBox(it, part(it, `item ${index + 1}`), item),
          ),
        );
      case "relation": {
        const names = childrenOf(box, "column").map(nameOf);
        const rows = childrenOf(box, "row").map((row, index) => {
          const cells = expressionsIn(row).map((cell, column) => ({
            name: names[column] ?? "",
            translate: (_: FeelScope, wanted?: FeelType) =>
              translateBox(cell, part(cell, `row ${index + 1}`), wanted),
          }));
          return contextOf(cells, site.scope, item);
        });
        return listOf(rows);
      }
      default:
        throw new Untranslatable(`a boxed \`${box.tag}\` has no equal in Waybill`);
    }
  });
}
