/// <reference lib="es2024.string" />
const UNSTORABLE = /[\0\p{Surrogate}]/gu;
export const BEYOND_ASCII = /[^\0-\x7f]/;
/** No language puts so many marks on a letter, and the time to sort them grows with their square. */
const HEAP_OF_MARKS = /(?<![\p{M}\uFF9E\uFF9F])[\p{M}\uFF9E\uFF9F]{256}/u;

/** The one spelling of all the texts that Unicode calls equal: `a` and U+0309 become `ả`. */
export function normalText(text: string, form: "NFC" | "NFKC" = "NFC"): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text.length >= 256 && HEAP_OF_MARKS.test(text) ? text : text.normalize(form);
}

/** PostgreSQL takes neither a NUL nor half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes("\0");
}

/** Makes any text, such as an error's, fit to store, to show and to compare. */
export function cleanText(text: string, maxLength = 4000): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
  return normalText(cut.replace(UNSTORABLE, "\uFFFD"));
}

/** The start of someone's text, in quotes, for an error to cite. */
export function quote(text: string): string {
  return JSON.stringify(cleanText(text, 60));
}
