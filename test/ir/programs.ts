import { compile } from "../../src/compiler/compile.js";

export function programOf(text: string) {
  const { program, diagnostics } = compile([{ path: "test.way", text }]);
  if (!program) throw new Error(diagnostics.map((it) => `${it.line}: ${it.message}`).join("\n"));
  return program;
}

/** A whole program around the statements of one workflow. */
export function withWorkflow(statements: string, more = "") {
  return `
    case ORDER key id { id: Code }
    message Placed for ORDER { id: Code }
    message Paid for ORDER { id: Code }
    role OPS { owner "ops" }
    skill Count(n: Int = 0) -> Int { executor code }
    skill Label() -> Text { executor code }
    workflow SHIP() for ORDER owner OPS on failure hold {
      outcome DONE
      ${statements}
      complete DONE
    }
    process FULFIL for ORDER on failure hold {
      begin on Placed { start SHIP() }
      rule finish on SHIP.DONE { complete }
      ${more}
    }`;
}
