import { expect } from "chai";
import { VOYAGES } from "../support/voyages.js";
import { runSource } from "./play.js";

function scenario(title: string, lines: string, { more = "", ...options } = {}) {
  it(title, async () => {
    const { error } = await runSource(
      `${VOYAGES}\n${more}\nscenario "test" {\n${lines}\n}`,
      options,
    );
    if (error !== null) expect.fail(error);
  });
}

describe("a message by index", () => {
  scenario(
    "reaches the one case under its value, and leaves the chosen case as it is",
    `publish Booked(no: "A", boxes: ["X", "Y"])
     publish Booked(no: "B", boxes: ["Z"])
     publish GatedIn(container: "y", n: 1)
     expect dispatch.kind == ASSIGN and case.no == "B" and case.log == []
     use BOOKING("A")
     expect case.log == [1]`,
  );

  scenario(
    "is ambiguous where several cases are, and is then not kept",
    `publish Booked(no: "A", boxes: ["X"])
     publish Booked(no: "B", boxes: ["X"])
     publish GatedIn(container: "X", n: 1)
     expect dispatch.reason == AMBIGUOUS and alerts == 1
     publish Booked(no: "C", boxes: ["X"])
     expect case.log == []`,
  );

  scenario(
    "is kept for the next case only, which gives it to rules and waits in order",
    `publish GatedIn(container: "X", n: 1)
     expect dispatch.reason == NO_MATCH
     publish GatedIn(container: "Y", n: 2)
     publish GatedIn(container: "X", n: 3)
     publish Weighed(container: "X")
     publish Booked(no: "A", boxes: ["X", "Y"])
     expect case.log == [1, 2, 3] and reached(SAIL.WEIGHED)
     publish Closed(no: "A")
     publish GatedIn(container: "X", n: 4)
     publish Booked(no: "B", boxes: ["X"])
     expect case.log == [4]`,
  );

  scenario(
    "is forgotten after its keep",
    `publish GatedIn(container: "X", n: 1)
     advance 14d
     publish Booked(no: "A", boxes: ["X"])
     expect case.log == []`,
  );

  scenario(
    "has an id for its value, which a case's own ids do not clash with",
    `publish GatedIn(container: "X", n: 1) id "1"
     publish Booked(no: "A", boxes: ["X", "Y"]) id "1"
     publish GatedIn(container: "X", n: 1) id "1"
     publish GatedIn(container: "Y", n: 2) id "1"
     expect case.log == [1, 2]`,
  );

  scenario(
    "goes to every case of a voyage, and is not kept",
    `publish Moved(voyage: "V", n: 0)
     expect dispatch.reason == NO_MATCH
     publish Booked(no: "A", voyage: "V")
     publish Booked(no: "B", voyage: "V")
     publish Moved(voyage: "V", n: 1)
     expect dispatch.kind == ASSIGN and case.log == [1]
     use BOOKING("A")
     expect case.log == [1]`,
  );

  scenario(
    "can be published by a rule",
    `publish Booked(no: "A")
     publish Relayed(no: "A", container: "X", n: 1)
     publish Booked(no: "B", boxes: ["X"])
     expect case.log == [1]`,
  );

  scenario(
    "can be published by a schedule",
    `publish Booked(no: "A", voyage: "V")
     publish Booked(no: "B", voyage: "V")
     advance 2d
     expect case.log == [1, 1]`,
    { more: `schedule DAILY "0 2 * * *" in "UTC" { publish Moved(voyage: "V", n: 1) }` },
  );

  scenario(
    "holds the rule that would give an index too many values",
    `publish Booked(no: "A", boxes: ["X"])
     publish Loaded(no: "A", boxes: ["X", "Y", "Z"])
     expect case.boxes == ["X"] and alerts == 1`,
    { limits: { indexValues: 2 } },
  );
});
