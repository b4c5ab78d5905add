export function printFigures(figures: unknown[][]): void {
  for (const [name, figure] of figures) console.log(`${String(name).padEnd(48)}${String(figure)}`);
  console.log();
}

/** A finding fails the command. */
export function printVerdict(name: string, findings: string[]): void {
  console.log(findings.length === 0 ? `ok      ${name}` : `FAILED  ${name} (${findings.length})`);
  for (const finding of findings.slice(0, 10)) console.log(`        ${finding}`);
  if (findings.length > 0) process.exitCode = 1;
}
