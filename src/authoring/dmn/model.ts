import { Refusal } from "../../values/refusal.js";
import type { Limits } from "../../values/limits.js";
import { quote } from "../../values/text.js";
import { literalOf } from "./feel/literals.js";
import { createFeelParser, type Feel, type FeelParser } from "./feel/syntax.js";
import { type UnaryTests, unaryTestsOf } from "./feel/unary-tests.js";
import { feelName } from "./names.js";
import { type ModelLocation, Untranslatable } from "./remark.js";
import type { Term } from "./term.js";
import { childOf, childrenOf, type Element, textOf } from "./xml.js";

const KINDS: Record<string, string> = {
  decision: "decision",
  businessKnowledgeModel: "knowledge model",
  inputData: "input",
  itemDefinition: "type",
  decisionService: "decision service",
};
const NAMED = ["variable", "formalParameter", "parameter", "output", ...Object.keys(KINDS)];
/** As known names, they would hide the literals that they begin. */
const CONSTRUCTORS = ["date", "time", "duration"];
const FIELDS = ["itemComponent", "output", "column"];
/** A name, a path or a literal, which mean the same in Camunda's JUEL as in FEEL. */
const PLAIN = /^(?:[\w.]+|-[\d.]+|"[^"\\$#]*")$/;

export function nameOf({ attributes: { name, id } }: Element): string {
  return feelName(name || id || "");
}

export function locationOf(element: Element): ModelLocation {
  return { line: element.line, place: `${KINDS[element.tag]} ${quote(nameOf(element))}` };
}

/** A DMN file, and the FEEL in it. */
export class Model {
  /** Its engines need no input to be declared, and do not enforce a list of allowed values. */
  readonly isCamunda: boolean;
  /** Camunda 8 does not even read a `typeRef`. */
  readonly ignoresTypes: boolean;
  private readonly byId: ReadonlyMap<string | undefined, Element>;
  private readonly parse: FeelParser;

  constructor(
    readonly root: Element,
    limits: Limits,
  ) {
    if (root.tag !== "definitions" || this.logic.length === 0) {
      throw new Refusal("BAD_USER_INPUT", "This is not a DMN model with a decision in it.");
    }
    const { namespace, exporter, executionPlatform } = root.attributes;
    this.isCamunda = /camunda/i.test([namespace, exporter, executionPlatform].join());
    this.ignoresTypes = executionPlatform === "Camunda Cloud";
    this.byId = new Map(root.children.map((child) => [child.attributes["id"], child]));
    const namesOf = (tags: string[]) => [...new Set(descendants(root, tags).map(nameOf))];
    const names = namesOf(NAMED).filter((name) => !CONSTRUCTORS.includes(name));
    this.parse = createFeelParser(names, namesOf(FIELDS), limits.sourceDepth);
  }

  /** What becomes a definition. */
  get logic(): Element[] {
    return this.root.children.filter(
      ({ tag }) => tag === "decision" || tag === "businessKnowledgeModel",
    );
  }

  /** The inputs, decisions and knowledge models that an element names as its requirements. */
  requiredBy(element: Element): Element[] {
    return element.children
      .filter(({ tag }) => tag === "informationRequirement" || tag === "knowledgeRequirement")
      .flatMap(({ children }) => children.filter(({ tag }) => tag.startsWith("required")))
      .map(({ attributes: { href = "" } }) => {
        const [namespace, id = namespace] = href.split("#");
        const isOwn = ["", id, this.root.attributes["namespace"]].includes(namespace);
        const found = isOwn ? this.byId.get(id) : undefined;
        if (found) return found;
        throw new Untranslatable(`it requires ${quote(href)}, which is not in this file`);
      });
  }

  /** Undefined if it is empty. */
  expression(element: Element | undefined): Feel | undefined {
    const text = this.feelIn(element);
    return text === "" ? undefined : this.parse("Expression", text);
  }

  name(text: string): Feel {
    return this.parse("Expression", text);
  }

  tests(element: Element | undefined): UnaryTests {
    return unaryTestsOf(this.parse("UnaryTests", this.feelIn(element) || "-"));
  }

  /** The values that an `allowedValues` or the like lists, unless it has other tests too. */
  listedValues(element: Element | undefined): Term["constant"][] | undefined {
    const { isNegated, tests } = this.tests(element);
    const values = tests.map((test) =>
      test.kind === "value" ? literalOf(test.value)?.constant : undefined,
    );
    return isNegated || values.length === 0 || values.includes(undefined) ? undefined : values;
  }

  private feelIn(element: Element | undefined): string {
    const text = textOf(element);
    const language =
      element?.attributes["expressionLanguage"] || this.root.attributes["expressionLanguage"];
    if (!language || /feel/i.test(language) || text === "") return text;
    if (/^juel$/i.test(language) && element?.tag !== "inputEntry" && PLAIN.test(text)) return text;
    throw new Untranslatable(`${quote(text)} is in ${language}, and only FEEL is imported`);
  }
}

export function variableOf(element: Element): Element | undefined {
  return childOf(element, "variable");
}

export function descriptionOf(element: Element): string {
  const notes = childrenOf(element, "annotationEntry").map(textOf);
  const parts = [childOf(element, "description")?.text, ...notes].filter(Boolean);
  return parts.join("; ").replace(/\s+/g, " ");
}

function descendants(element: Element, tags: readonly string[]): Element[] {
  return element.children.flatMap((child) =>
    (tags.includes(child.tag) ? [child] : []).concat(descendants(child, tags)),
  );
}
