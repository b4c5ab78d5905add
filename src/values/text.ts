/// <reference lib="es2024.string" />
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

/** PostgreSQL takes neither a NUL nor half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes("\0");
}

/** Makes any text, such as an error's, fit to store and to show. */
export function cleanText(text: string, maxLength = 4000): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
  return cut.replace(UNSTORABLE, "\uFFFD");
}

/** The start of someone's text, in quotes, for an error to cite. */
export function quote(text: string): string {
  return JSON.stringify(cleanText(text, 60));
}
