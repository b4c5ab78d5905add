/** "a workflow", "an enum" */
export function article(noun: string): string {
  return `${/^[aeiou]/i.test(noun.replace("`", "")) ? "an" : "a"} ${noun}`;
}

/** "a, b or c" */
export function series(words: readonly string[], conjunction: "and" | "or"): string {
  if (words.length < 2) return words.join("");
  return `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

export function ticked(words: Iterable<string>): string[] {
  return Array.from(words, (word) => `\`${word}\``);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
