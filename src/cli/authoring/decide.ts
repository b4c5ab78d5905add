import { pipeline } from "node:stream/promises";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { findCallee, link } from "../../rules/link.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { TableSource } from "../../rules/tables/table-version.js";
import { Refusal } from "../../values/refusal.js";
import { compileFolder } from "./compile-folder.js";
import { parseJsonLine, type JsonLine } from "../publish/json-line.js";
import { splitLines } from "../publish/lines.js";

export async function run(dir: string, name: string): Promise<void> {
  const { program, samples, limits } = await compileFolder(dir, { withSamples: true });
  if (!program) return;
  const linked = link(program, limits);
  // A wrong name is told once, and before any input is awaited.
  findCallee(linked, name);

  async function* answers(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
    for await (const lines of splitLines(chunks, limits.requestBytes)) {
      const answered = lines
        .flatMap((line) => parseJsonLine(line, limits) ?? [])
        .map((line) => answer(linked, name, line, samples));
      if (answered.some((line) => "error" in line)) process.exitCode = 1;
      yield answered.map((line) => `${JSON.stringify(line)}\n`).join("");
    }
  }

  try {
    await pipeline(process.stdin, answers, process.stdout);
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

function answer(linked: LinkedProgram, name: string, line: JsonLine, samples: TableSource) {
  if ("fault" in line) return { error: line.fault };
  try {
    return linked.call(name, line.input, Date.now(), samples);
  } catch (error) {
    if (error instanceof Refusal || error instanceof EvaluationError)
      return { error: error.message };
    throw error;
  }
}
