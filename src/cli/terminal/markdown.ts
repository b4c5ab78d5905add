/** A stored value must not become markup, a link or a mention. */
export function asCode(text: string): string {
  return `\`${text.replaceAll("`", "'").replace(/[\s\p{Cc}]+/gu, " ")}\``;
}
