import type { Limits } from "../../values/limits.js";
import type { FeelScope } from "./feel/scope.js";
import type { ItemDefinitions } from "./item-definitions.js";
import type { Model } from "./model.js";
import type { ModelLocation } from "./remark.js";
import type { Term } from "./term.js";
import type { TableText } from "./tables/table-text.js";

/** Where a boxed expression stands, and what its translation may use. */
export interface Site {
  readonly model: Model;
  readonly types: ItemDefinitions;
  readonly limits: Limits;
  readonly scope: FeelScope;
  readonly location: ModelLocation;
  /** In the model, of the decision or the entry that this gives the value of. */
  readonly name: string;
  /** Of that decision or entry. */
  readonly typeRef: string | undefined;
  readonly warn: (location: ModelLocation, message: string) => void;
  /** Declares a `decision`, and gives the call of it. */
  readonly addTable: (table: TableText) => Term;
}
