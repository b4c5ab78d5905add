/**
 * JSON with each object's fields in order of name, so equal values give equal text. It takes any
 * plain data, IR included, and leaves out fields that are `undefined`.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  let members = "";
  for (const name of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[name];
    if (field === undefined) continue;
    members += `${members && ","}${JSON.stringify(name)}:${canonicalJson(field)}`;
  }
  return `{${members}}`;
}
