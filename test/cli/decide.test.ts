import { expect } from "chai";
import { jsonLines, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const SOURCE = `
  decision Fee(kg: Decimal) -> Decimal unique { when <= 10 then 5  when > 10 then kg / 2 }
  function share(pieces: Int) -> Decimal = 1 / pieces`;

async function decide(name, input, source = SOURCE) {
  const dir = folderWith({ "fees.way": source });
  const { status, stdout, stderr } = await waybill(["decide", dir, name], { input });
  const answers = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { status, answers, stderr };
}

describe("waybill decide", () => {
  it("answers each line with the result and the rows that fired", async () => {
    const { status, answers } = await decide("Fee", '\uFEFF{"kg": 10}\r\n\r\n{"kg": "25.0"}');
    expect(answers).to.deep.equal([
      { result: "5", rows: [1] },
      { result: "12.5", rows: [2] },
    ]);
    expect(status).to.equal(0);
  });

  it("answers a bad line with its error, goes on, and fails", async () => {
    const input = `{\n${jsonLines([{ piece: 1 }, null, { pieces: 0 }, { pieces: 4 }])}`;
    const { status, answers } = await decide("share", input);
    expect(answers[0].error).to.match(/^not JSON/);
    expect(answers[1].error).to.include("did you mean `pieces`?");
    expect(answers[2].error).to.include("found null");
    expect(answers.slice(3)).to.deep.equal([
      { error: "division by zero" },
      { result: "0.25", rows: [] },
    ]);
    expect(status).to.equal(1);
  });

  it("refuses a name that it does not know, even with no input", async () => {
    const { status, stderr } = await decide("Fees", "");
    expect(stderr).to.include("did you mean `Fee`?");
    expect(status).to.equal(1);
  });

  it("answers nothing from a folder that does not compile", async () => {
    const { status, answers, stderr } = await decide("Fee", '{"kg": 1}', SOURCE.replace("<=", "<"));
    expect(stderr).to.include("decision-gap");
    expect({ status, answers }).to.deep.equal({ status: 1, answers: [] });
  });
});
