import { hash } from "node:crypto";
import type { CaseType, Index } from "../../ir/definition.js";
import { type FactField, listReadItemwise } from "../../ir/itemwise.js";
import { definitionsBehind, factsIn } from "../../ir/references.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { evaluateIndex } from "../../kernel/transition/index-values.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { containsType, fieldsOf, isShaped, withoutNull } from "../../values/declarations.js";
import { fieldOf, isFields, isList } from "../../values/fields.js";
import type { Field, Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import { type PartContent, type PartRoute, wrapPart } from "../facts/fact-part.js";
import { type FactPath, typeAt } from "./fact-values.js";
import { markOf, type StoredWords, storedWords, type WordGroup, wordsOf } from "./words.js";

/** How much of the text of a fact, or of each of its parts, is searched. */
export const SEARCHED_CHARACTERS = 250_000;
/** How far into a record its fields get sort keys. */
const SORTED_DEPTH = 3;

/** A value by which `case_sort_keys` has all the cases of a type in order. */
export interface Sorting {
  readonly id: number;
  readonly path: FactPath;
}

/** It changes with all that the keys depend on, so keys are never read under another meaning. */
export function sortingId(tenant: string, type: string, path: FactPath): number {
  const meaning = [
    tenant,
    type,
    typeAt(path).kind,
    path.map((it) => [it.name, it.default ?? null]),
  ];
  return parseInt(hash("sha256", JSON.stringify(meaning)).slice(0, 13), 16);
}

/** The fact of a scope, whatever its type, has sort keys as a text, so that a party's cases are known. */
export function partyPath(fact: string): FactPath {
  return [{ name: fact, type: { kind: "Text" } }];
}

function isText({ kind }: Type): boolean {
  return kind === "Text" || kind === "Code";
}

function groupOf(texts: readonly string[], facts: readonly string[]): WordGroup {
  return { facts, words: [...new Set(wordsOf(texts.join(" ").slice(0, SEARCHED_CHARACTERS)))] };
}

/** What is kept to find the cases of one type, under one release. */
export class SearchLayout {
  readonly sortings: readonly Sorting[];
  /** The facts that words come from. */
  readonly wordFacts: readonly Field[];
  /** While this stays the same, what is stored for a case that has not changed is right. */
  readonly shape: string;
  private readonly linked: LinkedProgram;
  private readonly factsType: Type;
  private readonly mark: string;
  private readonly indexes: readonly {
    index: Index;
    facts: readonly string[];
    itemsOf: FactField | undefined;
  }[];

  constructor(
    readonly tenant: string,
    private readonly release: LinkedRelease,
    readonly caseType: CaseType,
  ) {
    const { linked, program } = release;
    const { name, fields, key, indexes = [] } = caseType;
    this.linked = linked;
    this.mark = markOf(tenant, name);
    const named = indexes.flatMap(({ value }) => factsIn(value));
    const scopes = linked.all("role").flatMap((role) => role.scopes);
    const paths = [
      ...fields.filter((it) => named.includes(it.name)).flatMap((it) => this.scalarsAt([it])),
      ...scopes.filter((it) => it.caseType === name).map(({ fact }) => partyPath(fact)),
    ];
    const byId = new Map(paths.map((path) => [sortingId(tenant, name, path), path]));
    this.sortings = Array.from(byId, ([id, path]) => ({ id, path }));
    this.indexes = indexes
      .filter(({ type }) => isText(type) || type.kind === "Int" || type.kind === "enum")
      .map((index) => ({
        index,
        facts: factsIn(index.value),
        itemsOf: listReadItemwise(index.value),
      }));
    this.wordFacts = fields.filter(
      (field) =>
        this.indexes.some(({ facts }) => facts.includes(field.name)) ||
        (!key.includes(field.name) && containsType(field.type, linked.declarations, isText)),
    );
    this.factsType = { kind: "struct", fields: this.wordFacts };
    const meaning = [this.wordFacts, indexes, this.sortings.map(({ id }) => id)];
    this.shape = hash(
      "sha256",
      JSON.stringify([meaning, definitionsBehind(program, indexes, this.wordFacts)]),
    );
  }

  /** Whether a change of a case's facts can change what is kept for it. */
  get readsFacts(): boolean {
    return this.wordFacts.length > 0 || this.sortings.length > 0;
  }

  /** The facts that `termsOf` needs even if they are in parts. */
  get wholeFacts(): string[] {
    return [...new Set(this.indexes.flatMap(({ facts, itemsOf }) => (itemsOf ? [] : facts)))];
  }

  /** The lists that indexes take item by item. */
  get indexedLists(): (FactField & { index: string })[] {
    return this.indexes.flatMap(({ index, itemsOf }) =>
      itemsOf ? { ...itemsOf, index: index.name } : [],
    );
  }

  /**
   * The terms of a case, less those that `termsOfPart` gives for the facts that are `inParts`. It
   * cannot give all those of `wholeIndexes`, whose lists have an item that is in parts itself.
   */
  termsOf(
    key: readonly string[],
    stored: Fields,
    inParts: readonly string[],
    wholeIndexes: readonly string[],
  ): StoredWords {
    const facts = this.linked.conform(this.factsType, stored) as Fields;
    const isByParts = (index: Index, list: FactField | undefined) =>
      list && inParts.includes(list.fact) && !wholeIndexes.includes(index.name);
    return storedWords(this.mark, [
      groupOf(key, []),
      ...this.wordFacts
        .filter(({ name }) => !inParts.includes(name))
        .map(({ name, type }) => groupOf(this.textsIn(type, fieldOf(facts, name), []), [name])),
      ...this.indexes
        .filter(({ index, itemsOf }) => !isByParts(index, itemsOf))
        .map((it) => groupOf(this.valuesOf(it.index, facts), it.facts)),
    ]);
  }

  /** Only what the part holds is conformed, since the records around it have more fields elsewhere. */
  termsOfPart(fact: string, { route, held: stored }: PartContent): StoredWords {
    const type = this.typeWithin(this.factsType, [fact, ...route]);
    if (!type) return storedWords(this.mark, []);
    const held = this.linked.conform(type, stored);
    const facts = wrapPart(fact, { route, held });
    const hasItemsOf = (list: FactField | undefined) =>
      list?.fact === fact && route.every((step, depth) => step === list.fields[depth]);
    return storedWords(this.mark, [
      groupOf(this.textsIn(type, held, []), [fact]),
      ...this.indexes
        .filter(({ itemsOf }) => hasItemsOf(itemsOf))
        .map((it) => groupOf(this.valuesOf(it.index, facts), it.facts)),
    ]);
  }

  /** Undefined if this release has nothing there. */
  private typeWithin(type: Type | undefined, [step, ...rest]: PartRoute): Type | undefined {
    if (!type || step === undefined) return type;
    const shape = withoutNull(type);
    if (step === 0) return shape.kind === "list" ? this.typeWithin(shape.item, rest) : undefined;
    const fields = isShaped(shape) ? fieldsOf(shape, this.linked.declarations) : [];
    return this.typeWithin(fields.find(({ name }) => name === step)?.type, rest);
  }

  private textsIn(type: Type, value: Value, texts: string[]): string[] {
    const shape = withoutNull(type);
    if (typeof value === "string" && isText(shape)) texts.push(value);
    else if (shape.kind === "list" && isList(value)) {
      for (const item of value) this.textsIn(shape.item, item, texts);
    } else if (isShaped(shape) && isFields(value)) {
      for (const field of fieldsOf(shape, this.linked.declarations)) {
        this.textsIn(field.type, fieldOf(value, field.name), texts);
      }
    }
    return texts;
  }

  private valuesOf(index: Index, facts: Fields): string[] {
    try {
      return [...evaluateIndex(this.release, facts, index).values];
    } catch {
      // A fact that was stored under another type can fail in any way, and other cases must go on.
      return [];
    }
  }

  private scalarsAt(path: FactPath): FactPath[] {
    const type = typeAt(path);
    if (!isShaped(type)) return type.kind === "list" ? [] : [path];
    if (path.length === SORTED_DEPTH) return [];
    return fieldsOf(type, this.linked.declarations).flatMap((it) => this.scalarsAt([...path, it]));
  }
}

const layouts = new WeakMap<LinkedRelease, ReadonlyMap<string, SearchLayout>>();

/** By the name of the case type. */
export function layoutsOf(tenant: string, release: LinkedRelease) {
  let known = layouts.get(release);
  if (!known) {
    const types = release.linked.all("case");
    known = new Map(types.map((it) => [it.name, new SearchLayout(tenant, release, it)]));
    layouts.set(release, known);
  }
  return known;
}
