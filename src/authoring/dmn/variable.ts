import { commonShape, isSame, optionalIf, type FeelType, TEXT, widened } from "./shape.js";

/**
 * An input, a parameter, or a field of one. A model may leave out its type, and never says whether
 * it can be null. Both are learnt from its uses, so a model is translated until nothing new is learnt.
 */
export class Variable {
  private readonly fields = new Map<string, Variable>();
  private isOptional = false;
  private allowed: FeelType | undefined;
  /** Its fields are whichever ones are used. */
  private readonly isUndeclared: boolean;

  constructor(
    readonly name: string,
    private known: FeelType,
    private readonly onLearnt: () => void,
  ) {
    this.isUndeclared = known.kind === "unknown";
  }

  get shape(): FeelType {
    const { known, name } = this;
    const optional = this.isOptional || known.optional;
    if (this.fields.size === 0) return optionalIf(optional, this.allowed ?? known);
    const fields = new Map(known.kind === "record" ? known.fields : []);
    for (const [field, { shape }] of this.fields) fields.set(field, shape);
    return { name, ...known, kind: "record", fields, optional };
  }

  field(name: string): Variable | undefined {
    const { known } = this;
    if (!this.fields.has(name)) {
      const declared = known.kind === "record" ? known.fields.get(name) : undefined;
      if (!declared && known.kind !== "unknown") return undefined;
      this.fields.set(name, new Variable(name, declared ?? known, this.onLearnt));
      if (!declared) this.onLearnt();
    }
    return this.fields.get(name);
  }

  learnShape(shape: FeelType): void {
    if (shape.kind === "unknown" || shape.kind === "null" || this.shape.kind !== "unknown") return;
    this.known = optionalIf(false, shape);
    this.onLearnt();
  }

  learnOptional(): void {
    if (this.isOptional) return;
    this.isOptional = true;
    this.onLearnt();
  }

  /** A parameter must hold whatever a call gives it. */
  learnArgument(given: FeelType): void {
    if (given.optional) this.learnOptional();
    if (this.shape.kind === "unknown") return this.learnShape(widened(given));
    this.learnAllowed(given.kind === "enum" ? given : TEXT);
    for (const [name, field] of given.kind === "record" ? given.fields : []) {
      if (this.known.kind === "record" || this.fields.has(name))
        this.field(name)?.learnArgument(field);
    }
    const wider =
      this.isUndeclared && this.known.kind !== "record" && commonShape(this.known, given);
    if (!wider || this.fields.size > 0 || isSame(wider, this.known)) return;
    this.known = optionalIf(false, wider);
    this.onLearnt();
  }

  /** Text becomes an enum if every table that tests it allows the same values. */
  learnAllowed(allowed: FeelType): void {
    if (this.known.kind !== "Text") return;
    const agreed = !this.allowed || isSame(this.allowed, allowed) ? allowed : TEXT;
    if (this.allowed && isSame(this.allowed, agreed)) return;
    this.allowed = agreed;
    this.onLearnt();
  }
}
