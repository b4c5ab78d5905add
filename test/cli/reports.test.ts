import { expect } from "chai";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { annotationOf } from "../../src/cli/authoring/annotations.js";
import { toJunit } from "../../src/cli/test/junit.js";

describe("a JUnit report", () => {
  it("is XML that holds any name and failure as text", () => {
    const name = `<a href="x">&amp; 'b' ]]>`;
    const xml = toJunit([
      { name: "true", path: "a.way", passed: true, error: null, seconds: 0.5 },
      { name, path: "b.way", passed: false, error: `${name}\n\u001b`, seconds: 1 },
    ]);
    expect(XMLValidator.validate(xml)).to.equal(true);
    const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" });
    const { testsuites } = parser.parse(xml);
    expect(testsuites).to.include({ tests: "2", failures: "1", time: "1.500" });
    const [passed, failed] = testsuites.testsuite.map(({ testcase }) => testcase);
    expect(passed).to.include({ name: "true" }).and.not.have.property("failure");
    expect(failed.name).to.equal(name);
    expect(failed.failure).to.deep.equal({ message: name, "#text": `${name}\n\uFFFD` });
  });
});

describe("a GitHub annotation", () => {
  const place = { path: "a,b:%.way", line: 2, column: 3, endLine: 2, endColumn: 6 };
  const diagnostic = { severity: "ERROR", code: "c", message: "5%\r\n::stop", hint: "h", ...place };

  it("is one line, with a path from the repository", () => {
    expect(annotationOf(diagnostic, "/repo/pack", "/repo")).to.equal(
      "::error file=pack/a%2Cb%3A%25.way,line=2,endLine=2,col=3,endColumn=5,title=c::5%25%0D%0A::stop%0Ahelp: h",
    );
  });

  it("has no columns if it spans lines", () => {
    const warning = { ...diagnostic, severity: "WARNING", endLine: 4 };
    expect(annotationOf(warning, ".", ".")).to.match(
      /^::warning file=[^,]+,line=2,endLine=4,title/,
    );
  });
});
