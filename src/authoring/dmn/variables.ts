import type { ItemDefinitions } from "./item-definitions.js";
import { nameOf, variableOf } from "./model.js";
import { UNKNOWN } from "./shape.js";
import { Variable } from "./variable.js";
import type { Element } from "./xml.js";

/** The inputs and parameters of a model, with what its translations so far have learnt of them. */
export class Variables {
  hasLearnt = false;
  private readonly known = new Map<Element | string, Variable>();

  constructor(private readonly types: ItemDefinitions) {}

  /** Of an `inputData` or a `formalParameter`. */
  declaredBy(element: Element): Variable {
    const declaration = variableOf(element) ?? element;
    const name = declaration.attributes["name"] ? nameOf(declaration) : nameOf(element);
    return this.get(element, name, () => this.types.shapeOf(declaration.attributes["typeRef"]));
  }

  undeclared(name: string): Variable {
    return this.get(name, name, () => UNKNOWN);
  }

  private get(key: Element | string, name: string, shape: () => Variable["shape"]): Variable {
    if (!this.known.has(key)) {
      this.known.set(key, new Variable(name, shape(), () => (this.hasLearnt = true)));
    }
    return this.known.get(key)!;
  }
}
