const known = new WeakMap<object, readonly string[]>();

/** The names that a piece of IR reads, including the actors that four eyes compare with. */
export function namesIn(ir: object): readonly string[] {
  let names = known.get(ir);
  if (!names) {
    const found = new Set<string>();
    for (const part of partsOf(ir)) {
      if (part.op === "name") found.add(part.name as string);
      if (part.kind !== "review") continue;
      for (const step of part.otherThan as string[]) found.add(`${step}.actor`);
    }
    known.set(ir, (names = [...found]));
  }
  return names;
}

/** Every object within a piece of IR, apart from constants, whose fields are a user's. */
export function* partsOf(ir: object): Generator<Readonly<Record<string, unknown>>> {
  const stack: unknown[] = [ir];
  while (stack.length > 0) {
    const part = stack.pop();
    if (typeof part !== "object" || part === null) continue;
    const record = part as Record<string, unknown>;
    if (!Array.isArray(part)) yield record;
    if (record.op === "literal") continue;
    for (const [key, inner] of Object.entries(record)) if (key !== "default") stack.push(inner);
  }
}
