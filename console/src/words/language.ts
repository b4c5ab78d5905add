import { createPreference } from "../store";

export const LANGUAGES = ["en", "vi"] as const;

export const language = createPreference(
  "language",
  LANGUAGES,
  navigator.language.startsWith("vi") ? "vi" : "en",
);

/** The viewer's own variety of the language, which decides how dates and numbers are written. */
export function locale(): string {
  return navigator.languages.find((tag) => tag.startsWith(language.get())) ?? language.get();
}

type Phrase = string | ((...parts: never[]) => string);
type Table = Record<string, readonly [english: Phrase, vietnamese: Phrase]>;

/** A screen's words, side by side so that none lacks its translation. Each is read as it is used. */
export function phrases<Given extends Table>(table: Given) {
  const getters = Object.entries(table).map(([name, pair]): [string, PropertyDescriptor] => [
    name,
    { enumerable: true, get: () => pair[LANGUAGES.indexOf(language.get())] },
  ]);
  return Object.create(null, Object.fromEntries(getters)) as {
    readonly [Name in keyof Given]: Given[Name][0];
  };
}

/** For a word that the API chooses, and that a newer server may add to. */
export function wordFor(words: Readonly<Record<string, string>>, name: string): string {
  return words[name] ?? name;
}
