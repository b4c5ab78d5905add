import { quote } from "../../values/text.js";
import { type Model, nameOf } from "./model.js";
import { Untranslatable } from "./remark.js";
import { enumOf, optionalIf, recordOf, type ScalarKind, type FeelType, UNKNOWN } from "./shape.js";
import { childOf, childrenOf, type Element } from "./xml.js";

/** FEEL's types, and Camunda's, in lower case and without spaces. */
const SCALARS: ReadonlyMap<string, ScalarKind> = new Map([
  ["string", "Text"],
  ["boolean", "Bool"],
  ["number", "Decimal"],
  ["double", "Decimal"],
  ["decimal", "Decimal"],
  ["integer", "Int"],
  ["int", "Int"],
  ["long", "Int"],
  ["date", "Date"],
  ["datetime", "Instant"],
  ["dateandtime", "Instant"],
  ["daytimeduration", "Duration"],
  ["daysandtimeduration", "Duration"],
]);
const UNTYPED = ["", "any", "context", "list"];
/** Types that use each other twice over would double at each level. */
const MOST_PARTS = 5000;

/** Told of allowed values that the type does not enforce. */
type OnUnchecked = (allowed: Element) => void;

/** The types that a model declares. */
export class ItemDefinitions {
  private readonly byName: ReadonlyMap<string, Element>;

  constructor(private readonly model: Model) {
    const definitions = childrenOf(model.root, "itemDefinition");
    this.byName = new Map(definitions.map((definition) => [nameOf(definition), definition]));
  }

  /** The definition that a `typeRef` names. DMN 1.1 puts a prefix before the name. */
  find(typeRef: string | undefined): Element | undefined {
    return this.byName.get(withoutPrefix(typeRef));
  }

  /** What a type's values must be among, here or in the type that it is based on. */
  allowedBy(definition: Element | undefined): Element | undefined {
    const seen = new Set<Element>();
    for (let at = definition; at && !seen.has(at); at = this.find(childOf(at, "typeRef")?.text)) {
      seen.add(at);
      const allowed = constraintOf(at);
      if (allowed) return allowed;
    }
    return undefined;
  }

  shapeOf(typeRef: string | undefined, onUnchecked?: OnUnchecked): FeelType {
    let parts = 0;
    const named = (reference: string | undefined, outer: readonly Element[]): FeelType => {
      const definition = this.find(reference);
      return definition ? defined(definition, outer) : builtIn(withoutPrefix(reference));
    };
    const defined = (definition: Element, outer: readonly Element[]): FeelType => {
      const name = nameOf(definition);
      if (outer.includes(definition) || ++parts > MOST_PARTS || outer.length > 50) {
        throw new Untranslatable(`the type ${quote(name)} contains itself, or is too large`);
      }
      const inner = [...outer, definition];
      const fields = childrenOf(definition, "itemComponent").map(
        (component) => [nameOf(component), defined(component, inner)] as const,
      );
      const base = childOf(definition, "typeRef")?.text ?? definition.attributes["typeRef"];
      let item = fields.length > 0 ? recordOf(name, fields) : named(base, inner);
      const allowed = constraintOf(definition);
      const values = this.model.listedValues(allowed);
      const present = values?.filter((value) => value !== null);
      const enumeration = item.kind === "Text" ? enumOf(name, present) : undefined;
      if (enumeration) item = optionalIf(values!.includes(null), enumeration);
      else if (allowed) onUnchecked?.(allowed);
      return definition.attributes["isCollection"] === "true" ? { kind: "list", item } : item;
    };
    return named(typeRef, []);
  }
}

function constraintOf(definition: Element): Element | undefined {
  return childOf(definition, "allowedValues") ?? childOf(definition, "typeConstraint");
}

function withoutPrefix(typeRef = ""): string {
  return typeRef.trim().replace(/^(?:\{.*\}|[\w-]+:|feel\.)/, "");
}

function builtIn(name: string): FeelType {
  const plain = name.toLowerCase().replaceAll(" ", "");
  const kind = SCALARS.get(plain);
  if (kind) return { kind };
  if (UNTYPED.includes(plain)) return UNKNOWN;
  throw new Untranslatable(
    `the type ${quote(name)} is not in this file, and Waybill has no such type`,
  );
}
