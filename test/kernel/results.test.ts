import { expect } from "chai";
import { begin, program, WAIT } from "./instance.js";

const TASK = "task t = Do(n: 1)";

describe("a task's result", () => {
  it("is decoded unless it comes with the very type object of its skill", () => {
    const end = { state: "SUCCEEDED", result: "seven", decodedAs: { kind: "Int" } };
    expect(begin(program(TASK)).finish("t", null, end).message).to.include("expected an Int");
  });

  it("is the very object that its path holds", () => {
    const run = begin(program(`${TASK} ${WAIT}`, { skill: "Do(n: Int) -> [Int]" }));
    run.finish("t", [1, 2]);
    const [path] = run.subject.state.tables.frames.values();
    expect(path.values.t).to.eql([1, 2]).and.equal(run.tasksOf("t")[0].result);
  });
});
