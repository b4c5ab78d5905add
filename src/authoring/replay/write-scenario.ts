import { compile } from "../../compiler/compile.js";
import { nodesOf } from "../../ir/tree.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { link } from "../../rules/link.js";
import { msToInstant } from "../../values/instant.js";
import { format } from "../format/format.js";
import { runScenario } from "../scenarios/run-scenario.js";
import { textLiteral } from "./literal.js";
import { Play } from "./play.js";
import type { Input, Recording } from "./recording.js";
import { type Definitions, playOriginal } from "./replay-case.js";
import { actionLines, expectationLines, isLine, type Played, unsayable } from "./scenario-lines.js";
import { historyOf, summaryOf } from "./summary.js";

export interface ScenarioDraft {
  readonly title: string;
  /** Ways to play it, the likeliest first. */
  readonly ways: readonly (readonly string[])[];
  readonly expectations: readonly string[];
  /** Why it ends early, if it does. */
  readonly cut: string | undefined;
}

export interface WrittenScenario {
  readonly text: string;
  readonly warnings: readonly string[];
}

const PATH = "recorded.way";
/** The messages of one tick are taken to arrive within this time. */
const ONE_TICK_MS = 1000;
const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

export function draftScenario(recording: Recording, definitions: Definitions): ScenarioDraft {
  const original = playOriginal(recording, definitions);
  function playUntil(until: number) {
    const trace: Played[] = [];
    const inputs = recording.inputs.filter(({ kind }) => kind !== "migrate");
    const play = new Play(
      { ...recording, inputs, until },
      {
        release: () => definitions.tried,
        table: (name, moment) => definitions.table(name, moment, true),
        original: () => original,
        played: (cause, changes, task) => void trace.push({ cause, changes, task }),
      },
    );
    return { play, trace };
  }
  const whole = playUntil(recording.until);
  const last = whole.trace.find(unsayable);
  const { play, trace } = last ? playUntil(last.cause.at - 1) : whole;
  const summary = last ? summaryOf(historyOf(play.subject)) : recording.summary;
  // A scenario sends on what rules and schedules publish, so that must not come a second time.
  const scheduled = messagesOfSchedules(definitions.tried);
  const isOfTick = (input: Input) =>
    input.kind === "publish" && !!input.relayed && scheduled.includes(input.message);
  // A tick that began the case lies before the scenario's start.
  const first = recording.inputs[0]!;
  const ticksFrom = first.at + (isOfTick(first) ? ONE_TICK_MS : 0);
  const leftOut = [
    (input: Input) => original.isOwn(input) || (isOfTick(input) && input.at >= ticksFrom),
    (input: Input) => original.isOwn(input),
    (input: Input) => "relayed" in input && !!input.relayed,
  ];
  return {
    title: `${[recording.type, ...recording.key].join(" ")}, as it was recorded`,
    ways: leftOut.map((test) => actionLines(recording, play, trace, definitions, test)),
    expectations: expectationLines(recording.type, summary, definitions.tried),
    cut:
      last &&
      `It ends at ${msToInstant(last.cause.at)}, when an operator ${unsayable(last)}. No line does that.`,
  };
}

function messagesOfSchedules({ linked }: LinkedRelease): string[] {
  return nodesOf(linked.all("schedule").flatMap(({ body }) => body)).flatMap((it) =>
    it.node === "effect" && it.kind === "publish" ? it.message : [],
  );
}

/** Plays the draft as `waybill test` would. A line that does not pass becomes a comment. */
export async function writeScenario(
  { title, ways, expectations, cut }: ScenarioDraft,
  release: LinkedRelease,
  sources: readonly string[],
): Promise<WrittenScenario> {
  const textOf = (lines: readonly string[]) =>
    `scenario ${textLiteral(title)} {\n${lines.join("\n")}\n}\n`;
  const { limits } = release.linked;

  /** The indexes of lines that do not compile, or else of the first that fails. */
  async function failuresIn(lines: readonly string[]): Promise<number[]> {
    const files = [
      { path: "pack.way", text: sources.map((it) => it.replace(/^\uFEFF/, "")).join("\n\n") },
      { path: PATH, text: textOf(lines) },
    ];
    const { program, scenarios, diagnostics } = compile(files, limits);
    if (!program) {
      const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
      const faulty = errors.filter(({ path, line }) => path === PATH && isLine(lines[line - 2]));
      if (faulty.length === 0)
        throw new Error(`The scenario does not compile: ${errors[0]!.message}`);
      return faulty.map(({ line }) => line - 2);
    }
    const failed: number[] = [];
    await runScenario(
      scenarios.find(({ path }) => path === PATH)!,
      {
        release: { ...release, program, linked: link(program, limits) },
        config: {},
        log: QUIET,
        played: (line, _, failure) => {
          if (failure !== undefined) failed.push(line.number - 2);
        },
      },
    );
    return failed;
  }

  let best: { lines: string[]; dropped: number } | undefined;
  for (const actions of new Map(ways.map((way) => [way.join("\n"), way])).values()) {
    const lines = [...actions, ...(cut ? [`// ${cut}`] : []), "", ...expectations];
    let dropped = 0;
    for (let failed; (failed = await failuresIn(lines)).length > 0;) {
      // What follows an action that fails is no longer this case's history.
      const first = Math.min(...failed);
      const rest = actions.map((_, at) => at).slice(first);
      for (const at of new Set([...failed, ...rest])) {
        if (!isLine(lines[at])) continue;
        lines[at] = `// Not repeated: ${lines[at]}`;
        dropped++;
      }
    }
    if (!best || dropped < best.dropped) best = { lines, dropped };
    if (dropped === 0) break;
  }
  const { lines, dropped } = best!;
  const text = format({ path: PATH, text: textOf(lines) }, limits).text ?? textOf(lines);
  const unrepeated = `A scenario cannot repeat ${dropped} of its lines, which are comments.`;
  return { text, warnings: [...(cut ? [cut] : []), ...(dropped > 0 ? [unrepeated] : [])] };
}
