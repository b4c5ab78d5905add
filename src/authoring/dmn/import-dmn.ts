import { compile } from "../../compiler/compile.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { format } from "../format/format.js";
import { writeDefinition } from "./definition.js";
import { ItemDefinitions } from "./item-definitions.js";
import { locationOf, Model } from "./model.js";
import { type Remark, Untranslatable } from "./remark.js";
import { type Sources, Translation } from "./translation.js";
import { TypeWriter } from "./type-writer.js";
import { Variables } from "./variables.js";
import { childrenOf, type Element, readXml } from "./xml.js";

export interface Imported {
  /** It is formatted, and compiles. It is empty if every decision is left out. */
  readonly text: string;
  /** In the order of the file. */
  readonly remarks: readonly Remark[];
}

const PATH = "imported.way";

/** XML takes many times the room of the text that it becomes. */
export function mostModelBytes({ sourceBytes }: Limits): number {
  return 10 * sourceBytes;
}

/** Throws a `Refusal` if the file is no DMN model. */
export function importDmn(bytes: Uint8Array, limits: Limits): Imported {
  const most = mostModelBytes(limits);
  if (bytes.length > most) {
    const message = `The file is over ${most} bytes, which is ten times ${limitName("sourceBytes")}.`;
    throw new Refusal("LIMIT_EXCEEDED", message);
  }
  const model = new Model(readXml(bytes), limits);
  const types = new ItemDefinitions(model);
  const sources = { model, types, variables: new Variables(types), limits };
  const refused = new Map<Element, Untranslatable>();
  for (;;) {
    const { parts, remarks } = write(settled(sources, refused), model);
    const draft = parts.map(({ text }) => text).join("\n\n");
    const errors = compile([{ path: PATH, text: draft }], limits).diagnostics.filter(
      ({ severity }) => severity === "ERROR",
    );
    if (errors.length === 0)
      return { text: parts.length > 0 ? finished(draft, remarks, limits) : "", remarks };

    // The compiler has the last word. What it refuses is left out, with all that needs it.
    for (const { line, message, code } of errors) {
      const element = code.endsWith("too-large") ? undefined : partAt(line, parts)?.element;
      if (!element) throw new Refusal("BAD_USER_INPUT", `The model cannot be imported: ${message}`);
      const reason = `it would not compile: ${message}`;
      if (!refused.has(element))
        refused.set(element, new Untranslatable(reason, locationOf(element)));
    }
  }
}

interface Part {
  readonly text: string;
  readonly element?: Element;
}

/** The first translation that learns nothing new of the inputs' types. */
function settled(sources: Sources, refused: ReadonlyMap<Element, Untranslatable>): Translation {
  for (;;) {
    sources.variables.hasLearnt = false;
    const translation = new Translation(sources, refused);
    for (const element of sources.model.logic) translation.resultOf(element);
    if (!sources.variables.hasLearnt) return translation;
  }
}

function write(translation: Translation, model: Model): { parts: Part[]; remarks: Remark[] } {
  const types = new TypeWriter(translation.names);
  const parts: Part[] = [];
  const remarks = childrenOf(model.root, "decisionService").map((service): Remark => ({
    severity: "warning",
    ...locationOf(service),
    message: "a service is not imported: call its decisions",
  }));
  for (const element of model.logic) {
    const result = translation.resultOf(element);
    if (result instanceof Untranslatable) {
      remarks.push({ severity: "error", ...result.location!, message: result.message });
    } else {
      parts.push({ element, text: writeDefinition(result, types) });
      remarks.push(...result.warnings);
    }
  }
  if (types.declarations.length > 0) parts.unshift({ text: types.declarations.join("\n") });
  const distinct = new Map(remarks.map((remark) => [JSON.stringify(remark), remark]));
  return { parts, remarks: [...distinct.values()].sort((left, right) => left.line - right.line) };
}

function partAt(line: number, parts: readonly Part[]): Part | undefined {
  let end = 0;
  return parts.find(({ text }) => (end += text.split("\n").length + 1) >= line);
}

/** Whoever reads the text later must see that it is not the whole model. */
function finished(draft: string, remarks: readonly Remark[], limits: Limits): string {
  const leftOut = remarks
    .filter(({ severity }) => severity === "error")
    .map(({ place, message }) => `// Not imported, ${place}: ${message}`.replace(/\s+/g, " "));
  const whole = `${leftOut.join("\n")}\n\n${draft}\n`.trimStart();
  const { text, diagnostics } = format({ path: PATH, text: whole }, limits);
  if (text !== undefined && Buffer.byteLength(text) <= limits.sourceBytes) return text;
  const cause = diagnostics[0]?.message ?? `it would be over ${limitName("sourceBytes")}`;
  throw new Refusal("BAD_USER_INPUT", `The model cannot be imported: ${cause}`);
}
