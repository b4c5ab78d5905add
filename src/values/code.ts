/** With the spaces of no width, which come along when a number is copied from a page or a chat. */
const WHITE_SPACE = /[\p{White_Space}\u200B\uFEFF]+/gu;

export function toCode(text: string): string {
  return text.replace(WHITE_SPACE, "").toUpperCase();
}
