import type { Command } from "commander";

/** A command's file is loaded only when it runs, so that no command pays for another's imports. */
export function command(
  parent: Command,
  usage: string,
  summary: string,
  load: () => Promise<Runnable>,
) {
  return parent
    .command(usage)
    .description(summary)
    .option("--json", "print the result as JSON")
    .action(async function () {
      const { run } = await load();
      await run(...([...this.processedArgs, this.opts()] as never[]));
    });
}

interface Runnable {
  run: (...operandsThenOptions: never[]) => Promise<void>;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
