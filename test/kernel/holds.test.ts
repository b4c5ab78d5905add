import { expect } from "chai";
import { begin, program } from "./instance.js";

const FAILS = { state: "FAILED", error: "no", retryable: false };

describe("holds", () => {
  it("end with the task whose attachment could not be matched, however that ends", () => {
    const task = "task t = Do(n: 1) { attach Ping where 1 % it.ref == 0 on failure { } }";
    const run = begin(program(`${task} sleep z = 1h`));
    run.ping();
    expect(run.state()).to.equal("HELD");
    run.finish("t", null, FAILS);
    expect(run.state()).to.equal("RUNNING");
  });

  it("start a failed workflow again without offering it the message that started it", () => {
    const run = begin(
      program(`task t = Do(n: 1) { on failure fail }  wait w = Go { after 1h { } }`),
    );
    run.finish("t", null, FAILS);
    run.execute({ kind: "resumeProcess", processId: run.processId });
    run.finish("t", 1);
    expect(run.tasksOf("w")[0].state).to.equal("WAITING_INPUT");
  });
});
