import { toCode } from "../../values/code.js";
import { ERASED } from "../../values/erased.js";
import { Refusal } from "../../values/refusal.js";
import { normalText } from "../../values/text.js";

/** Gives a stored text as it is to be after an erasure. */
export type Eraser = (stored: string) => string;

/** A shorter text is part of too many others. */
const FEWEST_CHARACTERS = 4;
const MOST_TEXTS = 100;
const MOST_BYTES = 16 * 1024;

/** Waybill's own random names, in which a few digits can turn up by chance. */
const RANDOM_NAME = /^(?:ev_)?[0-9a-f]{32}$/;

/** Finds each text in any letter case, as a `Code`, and as JSON or a URL would quote it. */
export function eraserOf(texts: readonly string[]): Eraser {
  const trimmed = texts.map((text) => normalText(text).trim());
  checkTexts(trimmed);
  if (trimmed.length === 0) return (stored) => stored;
  const forms = [...new Set(trimmed.flatMap(formsOf))].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(forms.map(patternOf).join("|"), "giu");
  return (stored) =>
    RANDOM_NAME.test(stored) && !forms.includes(stored) ? stored : stored.replace(pattern, ERASED);
}

/** Erases every text but these. */
export function blankerIn(spared: readonly string[]): Eraser {
  return (stored) => (stored === "" || spared.includes(stored) ? stored : ERASED);
}

function checkTexts(texts: readonly string[]): void {
  if (texts.length > MOST_TEXTS || Buffer.byteLength(texts.join("")) > MOST_BYTES) {
    const message = `texts: one erasure takes at most ${MOST_TEXTS}, of ${MOST_BYTES} bytes in all`;
    throw new Refusal("LIMIT_EXCEEDED", message, ["texts"]);
  }
  texts.forEach((text, index) => {
    const characters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
    if (characters >= FEWEST_CHARACTERS && !ERASED.includes(text.toLowerCase())) return;
    const message =
      `texts[${index}]: is too short to erase safely, since other texts may hold it too. ` +
      `Give at least ${FEWEST_CHARACTERS} letters or digits, such as the whole name or address`;
    throw new Refusal("BAD_USER_INPUT", message, ["texts", index]);
  });
}

function formsOf(text: string): string[] {
  return [text, toCode(text)].flatMap((form) => [
    form,
    JSON.stringify(form).slice(1, -1),
    encodeURIComponent(form),
  ]);
}

/** People space their words and group their digits in many ways. */
function patternOf(form: string): string {
  return form
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/(?<=\d)\s*(?=\d)/g, "\\s?")
    .replace(/\s+/g, "\\s+");
}
