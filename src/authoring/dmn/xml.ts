import { XMLParser, XMLValidator, type XMLMetaData } from "fast-xml-parser";
import { Refusal } from "../../values/refusal.js";

/** Names have no prefixes: the versions of DMN differ in their namespaces, and not in their names. */
export interface Element {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Element[];
  readonly text: string;
  readonly line: number;
}

type Parsed = Record<string | symbol, unknown>;

const ATTRIBUTES = ":@";
const TEXT = "#text";
const POSITION = XMLParser.getMetaDataSymbol() as symbol;

const parser = new XMLParser({
  preserveOrder: true,
  removeNSPrefix: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  trimValues: false,
  captureMetaData: true,
  // Without this, references such as `&#10;` stay as they are.
  htmlEntities: true,
});

export function childrenOf(element: Element | undefined, tag: string): Element[] {
  return element?.children.filter((child) => child.tag === tag) ?? [];
}

export function childOf(element: Element | undefined, tag: string): Element | undefined {
  return element?.children.find((child) => child.tag === tag);
}

/** Of an expression or a cell, which keeps it in a `<text>`. */
export function textOf(element: Element | undefined): string {
  return childOf(element, "text")?.text ?? "";
}

export function readXml(bytes: Uint8Array): Element {
  const xml = decode(bytes).replace(/\r\n?/g, "\n");
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) throw notXml(`line ${verdict.err.line}: ${verdict.err.msg}`);

  let line = 1;
  let lineEnd = xml.indexOf("\n");
  function toElement(node: Parsed): Element[] {
    const tag = Object.keys(node).find((key) => key !== ATTRIBUTES)!;
    if (tag === TEXT) return [];
    const start = (node[POSITION] as XMLMetaData | undefined)?.startIndex ?? 0;
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = xml.indexOf("\n", lineEnd + 1);
    const content = node[tag] as Parsed[];
    const text = content.map((part) => (part[TEXT] as string | undefined) ?? "").join("");
    const attributes = (node[ATTRIBUTES] ?? {}) as Element["attributes"];
    return [{ tag, line, attributes, text: text.trim(), children: content.flatMap(toElement) }];
  }

  try {
    return (parser.parse(xml) as Parsed[]).flatMap(toElement)[0]!;
  } catch (error) {
    throw notXml((error as Error).message);
  }
}

/** An XML file says what its encoding is, by a byte order mark or in its first line. */
function decode(bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, 200)).toString("latin1");
  const marked = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[start.slice(0, 2)];
  const encoding = marked ?? /^<\?xml[^>]* encoding=["']([\w-]+)/.exec(start)?.[1] ?? "utf-8";
  try {
    // Node 20 reads windows-1252 as Latin-1 unless it streams.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw notXml(`it cannot be read as ${encoding}; save it as UTF-8`);
  }
}

function notXml(cause: string): Refusal {
  return new Refusal("BAD_USER_INPUT", `This is not the XML of a DMN model (${cause})`);
}
