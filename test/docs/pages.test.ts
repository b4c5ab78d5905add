import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { ROOT } from "../support/cli.js";
import { blocksOf, pagesIn, proseOf, readPage } from "./pages.js";

const PAGES = ["README.md", ...pagesIn("docs")];

const found = (path, pattern) =>
  Array.from(proseOf(readPage(path)).matchAll(pattern), ([, text]) => text);

/** As GitHub makes them from headings. */
const anchorsOf = (path) =>
  found(path, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

describe("the manual", () => {
  for (const page of PAGES) {
    it(`links and names only what exists, in ${page}`, () => {
      const links = found(page, /\]\((?!https?:)([^)]+)\)/g);
      expect(links.filter((link) => !leadsSomewhere(page, link))).to.deep.equal([]);
      const paths = found(page, /`((?:src|grammar|test|dsl|bench)\/[\w./-]+)`/g);
      expect(paths.filter((path) => !existsSync(join(ROOT, path)))).to.deep.equal([]);
    });
  }

  it("has an example in the README that compiles with no warning", () => {
    const { code } = blocksOf(readPage("README.md")).find(({ language }) => language === "way");
    expect(compile([{ path: "README.way", text: code }]).diagnostics).to.deep.equal([]);
  });
});
