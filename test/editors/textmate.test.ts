import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect } from "chai";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { KEYWORDS } from "../../grammar/keywords.js";
import { DEFINITION_WORDS } from "../../grammar/words.js";
import { ROOT } from "../support/cli.js";

const read = (path) => readFileSync(join(ROOT, "editors/vscode", path), "utf8");

describe("the TextMate grammar, in the engine that VS Code uses", () => {
  let grammar;
  before(async () => {
    const wasm = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
    await oniguruma.loadWASM(readFileSync(wasm));
    const [{ path, scopeName }] = JSON.parse(read("package.json")).contributes.grammars;
    const registry = new textmate.Registry({
      onigLib: Promise.resolve(oniguruma),
      loadGrammar: async () => textmate.parseRawGrammar(read(path), path),
    });
    grammar = await registry.loadGrammar(scopeName);
  });

  /** The innermost scope of each piece of the text. */
  function scopesOf(text) {
    let state = textmate.INITIAL;
    const pieces = text.split("\n").flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }) => [
        line.slice(startIndex, endIndex),
        scopes.at(-1),
      ]);
    });
    return Object.fromEntries(pieces);
  }

  it("knows every keyword of the language", () => {
    for (const word of KEYWORDS.keys()) {
      const next = word === "scenario" ? '"a"' : "A";
      const kind = DEFINITION_WORDS.includes(word) ? /^storage/ : /^(keyword|constant)/;
      expect(scopesOf(`${word} ${next}`)[word], word).to.match(kind);
    }
  });

  it("takes a keyword for a name where it is one", () => {
    expect(scopesOf("type Hộp { key: Code = case.owner + count(tokenish) }")).to.include({
      Hộp: "entity.name.type.way",
      key: "variable.other.property.way",
      Code: "support.type.way",
      case: "variable.language.way",
      owner: "variable.other.property.way",
      count: "entity.name.function.way",
      tokenish: "variable.other.way",
    });
  });

  it("follows text, what is written into it, and comments", () => {
    const text =
      'alert "a // b \\n${f({ n: 1h30m })} c" /// doc\n"""\nwhen\n"""\n"open\nset // note';
    expect(scopesOf(text)).to.include({
      "a // b ": "string.quoted.double.way",
      "\\n": "constant.character.escape.way",
      "1h30m": "constant.numeric.way",
      " c": "string.quoted.double.way",
      "/// doc": "comment.line.documentation.way",
      when: "string.quoted.triple.way",
      set: "keyword.control.way",
      "// note": "comment.line.double-slash.way",
    });
  });
});
