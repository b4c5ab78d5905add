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
  const lowerForms = forms.map((form) => form.toLowerCase());
  return (stored) => {
    if (RANDOM_NAME.test(stored) && !forms.includes(stored)) return stored;
    const erased = stored.replace(pattern, ERASED);
    if (!erased.includes("…")) return erased;
    return erased.replace(/[^…]*…|[^…]+$/g, (piece) => eraseCutShort(piece, lowerForms));
  };
}

/** An error or a near miss cuts a long value short, which may leave only the start of a text. */
function eraseCutShort(piece: string, lowerForms: readonly string[]): string {
  if (!piece.endsWith("…")) return piece;
  const kept = piece.slice(0, -1).toLowerCase();
  let longest = 0;
  for (const form of lowerForms) {
    const head = form.slice(0, FEWEST_CHARACTERS);
    let at = kept.indexOf(head, kept.length - form.length);
    while (at >= 0 && !form.startsWith(kept.slice(at))) at = kept.indexOf(head, at + 1);
    if (at >= 0) longest = Math.max(longest, kept.length - at);
  }
  return longest === 0 ? piece : `${piece.slice(0, -longest - 1).toWellFormed()}${ERASED}…`;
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
    encodeURIComponent(form).replaceAll("%20", "+"),
  ]);
}

/** People space their words and group their digits in many ways. */
function patternOf(form: string): string {
  return form
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/(?<=\d)\s*(?=\d)/g, "(?:\\s|,(?=\\d{3}))?")
    .replace(/\s+/g, "\\s+");
}
