/** A small pack. Tests write `depot/flow.way` and others beside these. */
export const DATA = `enum Terms { PREPAID, CREDIT }
type Box { no: Code, seal: Code? }
/// One export booking.
case BOOKING key no {
  no: Code
  /// When the gate closes.
  cutOff: Instant?
  boxes: [Box] = []
  price: Decimal = 0
  terms: Terms = PREPAID
}
case OTHER key id { id: Code }
message Booked for BOOKING { no: Code, terms: Terms }
message Elsewhere for OTHER { id: Code }
channel CHAT(text: Text)
channel BANK(text: Text)
tool lookUp(no: Code) -> Code?
/// Reads a seal.
skill Read(no: Code, terms: Terms?) -> Box { executor code }
skill Search() -> Box { executor ai, tools lookUp }
role DEPOT {
  owner "lead"
  reads cutOff
  writes boxes
  channels CHAT
}
`;

export const FLOW = `workflow CHECK(limit: Int) for BOOKING owner DEPOT {
  outcome DONE(box: Box)
  task reading = Read(no: case.no)
  review checked = reading { after 1h { fail "late" }, on reject { fail "\${reason(checked)}" }, ensure it.no != "" else "empty" }
  let found = checked
  set case.boxes += found
  complete DONE(box: found)
}
process MAIN for BOOKING {
  begin on Booked as booked { start CHECK(limit: 1) }
  rule done on CHECK.DONE as done { alert "Hộp 📦 \${done.box.no}" }
}
`;

export const SCENARIOS = `scenario "checked" {
  stub Read = { no: no }
  publish Booked(no: "B1", terms: CREDIT)
  use BOOKING(no: "B1")
  approve CHECK.checked
  expect reading is SUCCEEDED
  expect reached(CHECK.DONE) and count(case.boxes) == 1 and calls(Read)[0]?.terms == null
  expect sent(CHAT) != [{ text: "a" }]
}
`;

export const DEPOT = {
  "depot/data.way": DATA,
  "depot/flow.way": FLOW,
  "depot/tests/scenarios.way": SCENARIOS,
};

export const inWorkflow = (body) =>
  `workflow W(limit: Int) for BOOKING owner DEPOT {\n  outcome OK\n  task first = Read(no: "x")\n  ${body}\n  complete OK\n}\n`;

/** Puts the cursor at the start of the first `text`. */
export const cursorAt = (source, text) => source.replace(text, (found) => `¦${found}`);
