import { normalText } from "./text.js";

const PLAIN_CODE = /^[!-`{-~]*$/;
/** Marks of direction, joiners and the like come along when a number is copied from a page or a chat. */
const UNSEEN = /[\p{White_Space}\p{Default_Ignorable_Code_Point}]+/gu;
const SEEN = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}]/u;

/** Upper case, with no white space, invisible marks or compatibility forms: `ｂｋ 1` is `BK1`. */
export function toCode(text: string): string {
  if (PLAIN_CODE.test(text)) return text;
  const upper = normalText(text.replace(UNSEEN, ""), "NFKC").toUpperCase();
  // A compatibility form may stand for a space, and upper case may take a letter apart.
  return PLAIN_CODE.test(upper) ? upper : normalText(upper.replace(UNSEEN, ""), "NFKC");
}

/** Whether it is text of which `toCode` would leave nothing. */
export function isBlankCode(input: unknown): boolean {
  return typeof input === "string" && !SEEN.test(input);
}
