export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

export interface Type {
  readonly kind: string;
  readonly name?: string;
  readonly item?: Type;
  readonly inner?: Type;
  readonly fields?: readonly Field[];
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  readonly default?: Json;
}

const UNSEEN = /[\p{White_Space}\p{Default_Ignorable_Code_Point}]+/gu;
const HEAP_OF_MARKS = /(?<![\p{M}\uFF9E\uFF9F])[\p{M}\uFF9E\uFF9F]{256}/u;

export function normalText(text: string, form = "NFC"): string {
  return HEAP_OF_MARKS.test(text) ? text : text.normalize(form);
}

function toCode(text: string): string {
  const upper = normalText(text.replace(UNSEEN, ""), "NFKC").toUpperCase();
  return normalText(upper.replace(UNSEEN, ""), "NFKC");
}

/** Text with white space or lower case was never a `Code`, whatever a later release calls it. */
function wasCode(text: string): boolean {
  return !/\p{White_Space}/u.test(text) && text === text.toUpperCase();
}

export function withoutNull(type: Type | undefined): Type | undefined {
  return type?.inner ?? type;
}

/** The types of one release, or of several. */
export class Types {
  /** By the name of a `type`, a `message` or a `case`. */
  readonly records = new Map<string, readonly Field[]>();

  fieldOf(type: Type | undefined, name: string): Field | undefined {
    const shape = withoutNull(type);
    const fields = shape?.fields ?? this.records.get(shape?.name ?? "");
    return fields?.find((field) => field.name === name);
  }

  /** Where the type is not known, every text is taken for a `Text`. */
  respell<Value extends Json | undefined>(value: Value, type?: Type): Value {
    return this.map(value, type, (text, { type: own }) =>
      withoutNull(own)?.kind === "Code" && wasCode(text) ? toCode(text) : normalText(text),
    ) as Value;
  }

  /** What the same input gives now that a blank `Code` counts as left out. */
  withoutBlankCodes(value: Json, type: Type): Json {
    return this.map(value, type, (text, field) => {
      if (text !== "" || withoutNull(field.type)?.kind !== "Code") return text;
      return field.default ?? (field.type?.kind === "optional" ? null : text);
    })!;
  }

  private map(
    value: Json | undefined,
    type: Type | undefined,
    change: (text: string, field: Partial<Field>) => Json,
    field: Partial<Field> = { type },
  ): Json | undefined {
    if (typeof value === "string") return change(value, field);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      return value.map((item) => this.map(item, withoutNull(type)?.item, change)!);
    }
    const entries = Object.entries(value).map(([name, part]) => {
      const inner = this.fieldOf(type, name);
      return [name, this.map(part, inner?.type, change, inner)];
    });
    return Object.fromEntries(entries) as Json;
  }
}

export function record(name: string | null | undefined): Type {
  return { kind: "record", name: name ?? "" };
}

export function struct(fields: readonly Field[] = []): Type {
  return { kind: "struct", fields };
}
