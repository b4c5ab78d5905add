/** `crypto.randomUUID` is missing from a page that is not served over HTTPS. */
export function randomId(): string {
  const parts = crypto.getRandomValues(new Uint32Array(4));
  return `console-${Array.from(parts, (part) => part.toString(36)).join("")}`;
}
