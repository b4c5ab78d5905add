import { SCALARS } from "../../compiler/check/types.js";
import type { Limits } from "../../values/limits.js";
import { quote } from "../../values/text.js";
import { translateHeld } from "./boxed-expression.js";
import { type TranslatedDefinition, isOnlyTable } from "./definition.js";
import type { Callable, FeelScope } from "./feel/scope.js";
import { fieldOf } from "./feel/translate.js";
import type { ItemDefinitions } from "./item-definitions.js";
import { descriptionOf, locationOf, type Model, nameOf, variableOf } from "./model.js";
import { Namespace, parameterName, upperCamel } from "./names.js";
import { at, type ModelLocation, type Remark, Untranslatable } from "./remark.js";
import { commonShape, mismatch, optionalIf, type FeelType, widened } from "./shape.js";
import type { Site } from "./site.js";
import { uncheckedValues } from "./tables/inputs.js";
import { resultOf, type TableText } from "./tables/table-text.js";
import { call, closed, converted, NULL, path, type Term } from "./term.js";
import type { Variable } from "./variable.js";
import type { Variables } from "./variables.js";
import { childOf, childrenOf, type Element } from "./xml.js";

export interface Sources {
  readonly model: Model;
  readonly types: ItemDefinitions;
  readonly variables: Variables;
  readonly limits: Limits;
}

/** One pass over a model. It translates each decision once, when that is first asked for. */
export class Translation {
  readonly names = new Namespace(SCALARS.keys());
  private readonly nameFor: ReadonlyMap<Element, string>;
  private readonly results: Map<Element, TranslatedDefinition | Untranslatable>;
  private readonly open = new Set<Element>();

  constructor(
    private readonly sources: Sources,
    refused: ReadonlyMap<Element, Untranslatable>,
  ) {
    this.results = new Map(refused);
    const { logic } = sources.model;
    // A decision has the first claim to a name that a knowledge model has too.
    const ordered = logic.toSorted((left, right) => right.tag.localeCompare(left.tag));
    this.nameFor = new Map(ordered.map((it) => [it, this.names.take(upperCamel(nameOf(it)))]));
  }

  resultOf(element: Element): TranslatedDefinition | Untranslatable {
    let result = this.results.get(element);
    if (result) return result;
    this.open.add(element);
    try {
      result = at(locationOf(element), () => this.define(element));
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      result = error;
    }
    this.open.delete(element);
    this.results.set(element, result);
    return result;
  }

  private needed(element: Element): TranslatedDefinition {
    const { place } = locationOf(element);
    if (this.open.has(element)) throw new Untranslatable(`${place} depends on itself`);
    if (this.open.size >= this.sources.limits.sourceDepth) {
      throw new Untranslatable("it ends too long a chain of decisions");
    }
    const result = this.resultOf(element);
    if (result instanceof Untranslatable)
      throw new Untranslatable(`it needs ${place}, which is left out`);
    return result;
  }

  private define(element: Element): TranslatedDefinition {
    const { model, types, variables, limits } = this.sources;
    const name = this.nameFor.get(element)!;
    const location = locationOf(element);
    const warnings: Remark[] = [];
    const warn = (where: ModelLocation, message: string) =>
      void warnings.push({ severity: "warning", ...where, message });
    if (name !== upperCamel(nameOf(element))) warn(location, `its name is taken, so it is ${name}`);

    const locals = new Namespace();
    const used = new Map<Variable, string>();
    const read = (variable: Variable): Term => {
      if (!used.has(variable)) {
        const wanted = parameterName(variable.name);
        used.set(variable, locals.take(wanted));
        if (used.get(variable) !== wanted) {
          warn(
            location,
            `the name of ${quote(variable.name)} is taken, so it is ${used.get(variable)}`,
          );
        }
      }
      return path(used.get(variable)!, variable.shape, variable);
    };

    const logic = childOf(element, "encapsulatedLogic");
    if ((logic?.attributes["kind"] ?? "FEEL") !== "FEEL")
      throw new Untranslatable("it is not in FEEL");
    const formal = this.parametersOf(element);
    formal.forEach(read);
    const required = model.requiredBy(element);
    const inputs = model.isCamunda ? [] : required.filter(({ tag }) => tag === "inputData");
    for (const input of inputs) {
      at(locationOf(input), () =>
        types.shapeOf(variableOf(input)?.attributes["typeRef"], (allowed) =>
          warn({ ...locationOf(input), line: allowed.line }, uncheckedValues(allowed)),
        ),
      );
    }

    const accepted = new Set(inputs.map((input) => variables.declaredBy(input)));
    const valueOf = (decision: Element) => {
      const other = this.needed(decision);
      for (const variable of other.unread) accepted.add(variable);
      return call(other.name, other.variables.map(read), other.result);
    };
    const scope: FeelScope = {
      freshName: (wanted) => locals.take(`each${upperCamel(wanted)}`),
      callable: (asked) => this.callable(asked),
      value: (asked) => {
        if (!logic) return this.valueIn(element, asked, read, valueOf);
        const parameter = formal.find((variable) => variable.name === asked);
        if (!parameter) throw new Untranslatable(`there is no parameter \`${asked}\``);
        return read(parameter);
      },
    };
    const tables = new Map<string, TableText>();
    const addTable = (table: TableText) => {
      const helper = this.names.take(`${name}Table`);
      tables.set(helper, table);
      return call(
        helper,
        table.columns.map(({ argument }) => argument),
        resultOf(table),
      );
    };
    // A knowledge model's own type may be that of the function, and not of its result.
    const typeRef = logic ? undefined : variableOf(element)?.attributes["typeRef"];
    const site: Site = {
      model,
      types,
      limits,
      scope,
      location,
      name: nameOf(element),
      typeRef,
      warn,
      addTable,
    };
    const declared = types.shapeOf(typeRef);
    const body = closed(translateHeld(logic ?? element, site, declared));

    const passed = [...used.keys()];
    const parameterOf = (variable: Variable) => {
      const argument = read(variable);
      return { name: argument.text, argument };
    };
    const isTable = isOnlyTable(body, tables, passed.map(parameterOf));
    const unread = [...accepted].filter((it) => !used.has(it) && it.shape.kind !== "unknown");
    const optional = unread.map(parameterOf).map(({ name: own, argument }) => ({
      name: own,
      argument: { ...argument, shape: optionalIf(true, argument.shape) },
    }));
    return {
      name,
      description: descriptionOf(element),
      variables: passed,
      unread,
      parameters: [...passed.map(parameterOf), ...optional],
      result: tables.size > 0 ? body.shape : this.resultShape(body.shape, declared),
      body: isTable ? undefined : body,
      tables,
      warnings,
    };
  }

  private resultShape(found: FeelType, declared: FeelType): FeelType {
    if (found.kind === "null") return optionalIf(true, declared);
    if (!commonShape(found, declared) && !this.sources.model.ignoresTypes)
      throw mismatch(found, declared);
    if (found.kind === "list" && found.item.kind === "unknown" && declared.kind === "list")
      return declared;
    return declared.kind === "Int" ? found : widened(found);
  }

  /** DMN names a decision by its variable, Camunda 8 by its id, and Camunda 7 by its outputs. */
  private valueIn(
    element: Element,
    name: string,
    read: (variable: Variable) => Term,
    valueOf: (decision: Element) => Term,
  ): Term {
    const { model, variables } = this.sources;
    const isNamed = (it: Element) =>
      [it, variableOf(it) ?? it].some((part) => nameOf(part) === name);
    const inputs = childrenOf(model.root, "inputData");
    const own = model.requiredBy(element).find((it) => it.tag === "inputData" && isNamed(it));
    if (own && !model.isCamunda) return read(variables.declaredBy(own));

    const upstream = new Set([element]);
    for (const each of upstream) {
      for (const it of model.requiredBy(each)) if (it.tag === "decision") upstream.add(it);
    }
    upstream.delete(element);
    for (const decision of upstream) {
      const outputs = childrenOf(childOf(decision, "decisionTable"), "output");
      const isOutput = outputs.some((output) => output.attributes["name"] === name);
      if (isOutput && outputs.length > 1) return fieldOf(valueOf(decision), name);
      if (isOutput || isNamed(decision) || decision.attributes["id"] === name)
        return valueOf(decision);
    }

    const input = inputs.find(isNamed);
    if (input) return read(variables.declaredBy(input));
    if (
      model.isCamunda ||
      (inputs.length === 0 && !model.logic.some((it) => it !== element && isNamed(it)))
    ) {
      return read(variables.undeclared(name));
    }
    throw new Untranslatable(`\`${name}\` is no input, and no decision that this one requires`);
  }

  private parametersOf(element: Element): Variable[] {
    const declarations = childrenOf(childOf(element, "encapsulatedLogic"), "formalParameter");
    return declarations.map((declaration) => this.sources.variables.declaredBy(declaration));
  }

  private callable(name: string): Callable | undefined {
    const models = childrenOf(this.sources.model.root, "businessKnowledgeModel");
    const element = models.find((it) => nameOf(it) === name);
    if (!element) return undefined;
    const parameters = this.parametersOf(element);
    return {
      parameters: parameters.map((parameter) => parameter.name),
      call: (args) => {
        const given = parameters.map((parameter, index) => {
          const argument = closed(args[index]?.(parameter.shape) ?? NULL);
          parameter.learnArgument(argument.shape);
          return converted(argument, parameter.shape);
        });
        const callee = this.needed(element);
        return call(callee.name, given, callee.result);
      },
    };
  }
}
