import { expect } from "chai";
import fc from "fast-check";
import { XMLParser } from "fast-xml-parser";
import mermaid from "mermaid";
import { readSources } from "../../src/app/sources.js";
import { toMermaid } from "../../src/authoring/mermaid.js";
import { compile } from "../../src/compiler/compile.js";
import { graphOf } from "../../src/ir/graph.js";

/** Lines are wrapped where Mermaid likes. */
const unspaced = (text) => text.replace(/\s/g, "");

async function textsDrawnFor(graph) {
  const { svg } = await mermaid.render("chart", toMermaid(graph));
  const parser = new XMLParser({ htmlEntities: true, parseTagValue: false });
  return [...svg.matchAll(/<text.*?<\/text>/gs)].map(([element]) =>
    unspaced(parser.parse(element.replace(/<\/?tspan[^>]*>/g, "")).text),
  );
}

describe("a Mermaid chart", () => {
  it("is accepted by Mermaid for each definition of the shipment pack", async () => {
    const { program } = compile(await readSources("dsl/shipment"));
    expect(program.definitions).to.have.length.above(30);
    for (const definition of program.definitions) {
      const parsed = await mermaid.parse(toMermaid(graphOf(program, definition)));
      expect(parsed.warnings, definition.name).to.deep.equal([]);
    }
  });

  it("shows any text as it was written, when Mermaid draws it", async () => {
    const signs = [
      ...'"`|#;&<>*_~\\[](){}\n'.split(""),
      "%%{init:{}}%%",
      "direction LR",
      "style a:#f;",
    ];
    const words = ["<b>", "$$x$$", "fa:fa-a", "-->", "end", "#35;", "**a**", "_a_", "Phát货😀"];
    const text = fc.string({ unit: fc.constantFrom(...signs, ...words) }).map((it) => `${it}.`);
    const property = fc.asyncProperty(text, async (label) => {
      const kinds = ["task", "if", "fail"];
      const nodes = kinds.map((kind) => ({ id: kind, kind, label, detail: label }));
      const edges = [{ from: "task", to: "if", kind: "aside", label }];
      const expected = [label, ...kinds.map((kind) => kind + label + label)].map(unspaced);
      expect(await textsDrawnFor({ nodes, edges })).to.have.members(expected);
    });
    await fc.assert(property, { seed: 9, numRuns: 60 });
  });
});
