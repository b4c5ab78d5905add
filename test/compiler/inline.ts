import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { link } from "../../src/rules/link.js";

/** What the inline programs of the compiler's tests take for granted. */
const PRELUDE = `
enum Terms { PREPAID, CREDIT }
type Box { no: Code, seal: Code?, weight: Decimal = 0 }
case C key no { no: Code, due: Instant?, n: Int = 0, boxes: [Box] = [], secret: Text = "", chat: Text? }
message Go for C { no: Code, amount: Int = 0 }
role R { owner "lead", reads due, chat, writes n, boxes, channels CHAT }
channel CHAT(text: Text)
skill Count(n: Int = 0) -> Int { executor code }
skill Ask() -> Text { executor human }
`;

export function compileInline(text: string) {
  return compile([
    { path: "a.way", text },
    { path: "prelude.way", text: PRELUDE },
  ]);
}

/** Each diagnostic as `code «underlined text» message`. */
export function problems(text: string) {
  const lines = text.split(/\r\n?|\n/);
  return compileInline(text).diagnostics.map(({ code, message, line, column, ...end }) => {
    const to = end.endLine === line ? end.endColumn - 1 : undefined;
    return `${code} «${lines[line - 1]?.slice(column - 1, to)}» ${message}`;
  });
}

export function hints(text: string) {
  return compileInline(text).diagnostics.map(({ hint }) => hint);
}

/** A test for each source, with the diagnostics that it must give. */
export function reports(
  wrap: (source: string) => string,
  cases: Record<string, string | string[]>,
) {
  for (const [source, expected] of Object.entries(cases)) {
    it(`reports ${source}`, () => expect(problems(wrap(source))).to.deep.equal([expected].flat()));
  }
}

export function accepts(wrap: (source: string) => string, sources: string[]) {
  for (const source of sources) {
    it(`accepts ${source}`, () => expect(problems(wrap(source))).to.deep.equal([]));
  }
}

export const asIs = (source: string) => source;

export const inWorkflow = (body: string) =>
  `workflow W(flag: Bool, maybe: Int?) for C owner R { outcome DONE\n${body}\ncomplete DONE }`;

export function linked(text: string) {
  expect(problems(text)).to.deep.equal([]);
  return link(compileInline(text).program);
}

/** The IR of a workflow's statements. */
export function bodyOf(body: string) {
  return linked(inWorkflow(body)).get("workflow", "W").body;
}
