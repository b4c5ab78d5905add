import { expect } from "chai";
import { bodyOf } from "../inline.js";

describe("names in the IR", () => {
  it("numbers a name that would hide another, or share a step's", () => {
    const [first, second, third, , each] = bodyOf(`
      let flag = not flag let flag = flag let t = 1 task t = Count(t)
      each e = it in [t] join all { wait w = Go { where any([1], it => it > 0) } after 1h { } }`);
    expect([first.name, first.value.of.name]).to.deep.equal(["flag#2", "flag"]);
    expect([second.name, second.value.name]).to.deep.equal(["flag#3", "flag#2"]);
    expect([third.name, each.over.list.items[0].name]).to.deep.equal(["t#2", "t"]);
    expect(each.over.item).to.equal("it#2");
    expect(each.over.body[0].action.where.lambda.parameter).to.equal("it#3");
  });

  it("gives a review's actor and a failure's error the names of their steps", () => {
    const [review, task] = bodyOf(`
      review r = 1 { after 1h { } on reject { let why = reason(r) } }
      task t = Count() { on failure { alert error } }`);
    expect(review.action.onReject[0].value.name).to.equal("r.reason");
    expect(task.onFailure[0].text.name).to.equal("t.error");
  });

  it("makes a token depend only on the loops that are around every use of it", () => {
    const depthOf = (before: string, inside: string, after: string) =>
      bodyOf(`each e = x in [1] join all {
        ${before} repeat r up to 2 { ${inside} wait w = Go } until flag after 1h { } } ${after}`)[0]
        .over.body.at(-1)
        .body.at(-1).action.tokenDepth;
    const use = "alert token(w)";
    expect([depthOf("", use, ""), depthOf(use, use, ""), depthOf("", "", use)]).to.deep.equal([
      2, 1, 0,
    ]);
  });
});
