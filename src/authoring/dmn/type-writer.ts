import { type Namespace, upperCamel } from "./names.js";
import { optionalIf, type FeelType, signatureOf } from "./shape.js";

/** Writes types, and declares each enum and record once. */
export class TypeWriter {
  readonly declarations: string[] = [];
  private readonly bySignature = new Map<string, string>();

  constructor(private readonly names: Namespace) {}

  write(shape: FeelType): string {
    return this.writePresent(optionalIf(false, shape)) + (shape.optional ? "?" : "");
  }

  private writePresent(shape: FeelType): string {
    switch (shape.kind) {
      case "list":
        return `[${this.write(shape.item)}]`;
      case "enum":
        return this.declare("enum", shape, shape.members);
      case "record": {
        const fields = [...shape.fields].map(([name, field]) => `${name}: ${this.write(field)}`);
        return this.declare("type", shape, fields);
      }
      // It never holds a value, so any type will do.
      case "null":
      case "unknown":
        return "Text";
      default:
        return shape.kind;
    }
  }

  private declare(
    word: string,
    shape: FeelType & { name: string },
    parts: readonly string[],
  ): string {
    const signature = signatureOf(shape);
    const known = this.bySignature.get(signature);
    if (known) return known;
    const wanted = upperCamel(shape.name.replace(/^t(?=\p{Lu})/u, ""));
    const name = this.names.take(wanted, `${wanted}Result`);
    this.bySignature.set(signature, name);
    const line = `${word} ${name} { ${parts.join(", ")} }`;
    this.declarations.push(line.length <= 100 ? line : `${word} ${name} {\n${parts.join("\n")}\n}`);
    return name;
  }
}
