import type { ReplayDifference } from "../../authoring/replay/compare.js";
import type { Verdict } from "../../authoring/replay/replay-case.js";
import { addTo } from "../../authoring/replay/summary.js";
import type { CaseAddress } from "../../kernel/rows.js";
import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { asCode } from "../terminal/markdown.js";

const EXAMPLES = 5;
const MOST_SECTIONS = 25;
const LONGEST_VALUE = 160;
const NAMED_INCOMPLETE = 50;

type Example = CaseAddress & ReplayDifference;
type Incomplete = CaseAddress & { readonly why: string };

/** Counts verdicts. It keeps only examples, and JSON's differences are written as they come. */
export class Report {
  readonly counts = { cases: 0, same: 0, different: 0, incomplete: 0 };
  readonly notes = new Set<string>();
  readonly #changes = new Map<string, { count: number; examples: Example[] }>();
  readonly #incomplete: Incomplete[] = [];
  #written = 0;

  constructor(private readonly isJson: boolean) {}

  /** Gives what is to be printed now. */
  add({ type, key }: CaseAddress, verdict: Verdict): string {
    this.counts.cases++;
    this.counts[verdict.is]++;
    if (verdict.is === "incomplete" && (this.isJson || this.#incomplete.length < NAMED_INCOMPLETE))
      this.#incomplete.push({ type, key, why: verdict.why });
    if (verdict.is !== "different") return "";
    const examples = verdict.differences.map((it) => ({ type, key, ...it }));
    if (this.isJson) {
      const before = () => (this.#written++ === 0 ? '{"differences":[' : ",");
      return examples.map((it) => before() + JSON.stringify(it)).join("");
    }
    for (const example of examples) {
      const change = this.#changes.get(example.what) ?? { count: 0, examples: [] };
      this.#changes.set(example.what, change);
      if (change.count++ < EXAMPLES) change.examples.push(example);
    }
    return "";
  }

  /** Gives the rest. */
  finish(): string {
    if (!this.isJson) return `${this.#markdown()}\n`;
    const incompleteCases = this.#incomplete.length > 0 ? this.#incomplete : undefined;
    const rest = JSON.stringify({ ...this.counts, incompleteCases }).slice(1);
    return `${this.#written === 0 ? '{"differences":[' : ""}],${rest}\n`;
  }

  #markdown(): string {
    const { cases, same, different, incomplete } = this.counts;
    if (cases === 0) return "### Replay\n\nThere are no recorded cases to replay.";
    const changes = [...this.#changes].sort(([, one], [, other]) => other.count - one.count);
    const more = changes.length - MOST_SECTIONS;
    return [
      "### Replay",
      `Of ${casesOf(cases)}, **${figure(different)} would be different**. ` +
        `Same: ${figure(same)}. Incomplete: ${figure(incomplete)}.`,
      ...changes
        .slice(0, MOST_SECTIONS)
        .flatMap(([what, { count, examples }]) => [
          `#### ${asCode(what)} differs in ${casesOf(count)}`,
          ["| Case | Recorded | Replayed |", "| --- | --- | --- |", ...examples.map(rowOf)].join(
            "\n",
          ),
        ]),
      ...(more > 0 ? [`\`--json\` has ${figure(more)} more kinds of difference.`] : []),
      ...this.#describeIncomplete(),
      ...[...this.notes].map((note) => `> ${note}`),
    ].join("\n\n");
  }

  #describeIncomplete(): string[] {
    const { incomplete } = this.counts;
    if (incomplete === 0) return [];
    const byReason = new Map<string, string[]>();
    for (const it of this.#incomplete) addTo(byReason, it.why, asCode(nameOf(it)));
    const more = incomplete - this.#incomplete.length;
    const items = [...byReason].map(
      ([why, names]) => `- ${asCode(short(why))}: ${names.join(", ")}`,
    );
    if (more > 0) items.push(`- and ${figure(more)} more, which \`--json\` names`);
    return [`#### ${casesOf(incomplete)} cannot be replayed in full`, items.join("\n")];
  }
}

const figure = (count: number) => count.toLocaleString("en");
const casesOf = (count: number) => `${figure(count)} ${count === 1 ? "case" : "cases"}`;
const short = (text: string) => cleanText(text, LONGEST_VALUE);
const nameOf = ({ type, key }: CaseAddress) => short([type, ...key].join(" "));

function rowOf(example: Example): string {
  const [before, after] = [example.before, example.after].map((it: Value) => JSON.stringify(it));
  // Of two long values, show the part in which they differ.
  let same = 0;
  while (same < before!.length && before![same] === after![same]) same++;
  const from = same > LONGEST_VALUE / 2 ? same - LONGEST_VALUE / 4 : 0;
  const values = [before!, after!].map((text) => short((from > 0 ? "…" : "") + text.slice(from)));
  const cells = [nameOf(example), ...values].map((text) => asCode(text).replaceAll("|", "\\|"));
  return `| ${cells.join(" | ")} |`;
}
