export interface OutputOptions {
  json?: boolean;
}

/** Prints a command's result: `value` on one line under `--json`, and otherwise `text`. */
export function printResult({ json }: OutputOptions, value: unknown, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(value) : text}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
