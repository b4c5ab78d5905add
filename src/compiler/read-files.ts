import { type ParsedFile, parse } from "../../grammar/parse.js";
import { limitName, type Limits } from "../values/limits.js";
import { isStorable } from "../values/text.js";
import type { SourceFile } from "./compilation.js";
import type { Reporter } from "./reporter.js";

/** Undefined if a file could not be read at all, since any name might be defined in it. */
export function readFiles(
  files: readonly SourceFile[],
  limits: Limits,
  report: Reporter,
): ParsedFile[] | undefined {
  const seen = new Set<string>();
  for (const file of files) {
    const start = { path: file.path, start: 0, end: 0 };
    if (seen.has(file.path)) report.error("duplicate-file", start, "two files have this path");
    else checkReadable(file, limits, report);
    seen.add(file.path);
  }
  if (report.errorCount > 0) return undefined;

  return files.map((file) => {
    const parsed = treeOf(file, limits);
    for (const { code, span, message, hint, misspelt } of parsed.problems) {
      const meant = misspelt && report.didYouMean(misspelt.word, () => misspelt.candidates);
      const limit = `break it up with \`let\` or functions, or raise ${limitName("sourceDepth")}`;
      report.error(code, span, message, code === "too-deep" ? limit : (meant ?? hint));
    }
    return parsed;
  });
}

const trees = new WeakMap<SourceFile, { limits: Limits; tree: ParsedFile }>();

/** An editor compiles the same files again after each keystroke, with only one of them changed. */
export function treeOf(file: SourceFile, limits: Limits): ParsedFile {
  const known = trees.get(file);
  if (known?.limits === limits) return known.tree;
  const tree = parse(file.path, file.text, limits.sourceDepth);
  trees.set(file, { limits, tree });
  return tree;
}

function checkReadable({ path, text }: SourceFile, limits: Limits, report: Reporter): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > limits.sourceBytes) {
    report.error(
      "file-too-large",
      { path, start: 0, end: 0 },
      `this file has ${bytes} bytes, and the limit is ${limits.sourceBytes}`,
      `split it, or raise ${limitName("sourceBytes")}`,
    );
  } else if (!isStorable(text)) {
    const start = text.search(/[\0\p{Surrogate}]/u);
    report.error(
      "not-utf-8",
      { path, start, end: start + 1 },
      "this file holds a NUL or half of a surrogate pair, so it is not UTF-8 text",
      "save it as UTF-8",
    );
  }
}
