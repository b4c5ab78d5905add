import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { renderDiagnostic } from "../../src/compiler/render-diagnostic.js";

function render(text: string, colour = false) {
  const [diagnostic] = compile([{ path: "payment.way", text }]).diagnostics;
  return renderDiagnostic(diagnostic, text, { colour });
}

describe("renderDiagnostic", () => {
  it("shows the code, the place, the source and what to do", () => {
    const text = [
      'role FINANCE { owner "finance-lead" }',
      "role FIELD_OPERATIONS { writes containers }",
      "case BOOKING key no { no: Code, containers: [Code] = [] }",
      `workflow PAY() for BOOKING owner FINANCE {${"\n".repeat(13)}`,
      "  set case.containers = []",
      '  fail "no" }',
    ].join("\n");
    expect(render(text).split("\n")).to.deep.equal([
      "error[role-cannot-write]: FINANCE may not write `containers`",
      "  ┌─ payment.way:18:7",
      "  │",
      "18│   set case.containers = []",
      "  │       ^^^^^^^^^^^^^^^",
      "  = help: add `writes containers` to role FINANCE (payment.way:1), or hand off to a workflow of FIELD_OPERATIONS",
    ]);
  });

  it("keeps the underline in place after a byte order mark, tabs, accents and wide characters", () => {
    const lines = render("\uFEFFtype T {\tpha\u0301t: Int 港: Nope }\r\n").split("\n");
    expect(lines.slice(3)).to.deep.equal([
      " 1│ type T {  pha\u0301t: Int 港: Nope }",
      `  │ ${" ".repeat(24)}^^^^`,
    ]);
  });

  it("cuts a long line, and lets no escape sequence of the source through", () => {
    const rendered = render(`type T { ${"a".repeat(5000)}: Nope } // \u001B[2J${"b".repeat(5000)}`);
    expect(rendered.length).to.be.below(600);
    expect(rendered).not.to.include("\u001B");
  });

  it("colours only when asked", () => {
    expect(render("type", true)).to.include("\u001B[1;31merror[syntax]\u001B[0m");
  });
});
