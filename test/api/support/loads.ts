import { expect } from "chai";

/** Loads that pass from one haulier to another in every way that a program can do it. */
export const LOADS = `
case LOAD key no { no: Code, haulier: Code?, price: Text?, lane: Text = "north" }

message Posted for LOAD { no: Code, haulier: Code?, hint: Text = "" }
message Given for LOAD { no: Code, haulier: Code? }
message Tendered for LOAD { no: Code, haulier: Code }
message Asked for LOAD { no: Code, hint: Text }
message Driving for LOAD { no: Code }
message Lapsing for LOAD { no: Code }
message Priced for LOAD { no: Code, price: Text }
message Photographed for LOAD { no: Code, photo: Evidence }
message Checked for LOAD { no: Code, claim: Text, photo: Evidence }

role HAULIER { owner "fleet", scope LOAD.haulier, reads lane, writes price, channels MAIL, publishes Priced }
role DESK { owner "desk", writes haulier }
channel MAIL(text: Text) { title "Mail" }

type Offer { price: Text, file: Evidence? }
skill Quote(lane: Text, hint: Text, unit: Text) -> Offer {
  executor human
  ensure result.price != "free" else "nothing is free"
  ensure result.price != "odd" else "mind \${hint}"
}
skill Sign() -> Text { executor human }
skill File(price: Text) -> Text { executor code }

workflow QUOTE(hint: Text) for LOAD owner HAULIER on failure hold {
  outcome DONE(price: Text, hint: Text)
  task quote = Quote(lane: case.lane, hint: hint, unit: "USD") {
    attach Photographed
    after 9d { fail "late" }
  }
  set case.price = quote.price
  send note = MAIL(text: quote.price)
  alert "quoted \${quote.price}"
  complete DONE(price: quote.price, hint: hint)
}
workflow CHECK(claim: Text, photo: Evidence) for LOAD owner HAULIER on failure hold {
  outcome DONE(claim: Text)
  review checked = claim {
    evidence [photo]
    after 9d { fail "late" }
  }
  complete DONE(claim: checked)
}
workflow DRIVE() for LOAD owner HAULIER on failure hold {
  outcome DONE(proof: Text)
  task pickup = Sign() { after 9d { fail "late" } }
  task drop = Sign() { after 9d { fail "late" } }
  review both = { pickup: pickup, drop: drop } { after 9d { fail "late" } }
  send told = MAIL(text: pickup)
  complete DONE(proof: pickup)
}
workflow LAPSE() for LOAD owner DESK on failure hold {
  outcome DONE
  sleep pause = 1h
  set case.haulier = "B"
  complete DONE
}

process CARRY for LOAD on failure hold {
  begin on Posted as posted {
    set case.haulier = posted.haulier
    start QUOTE(hint: posted.hint)
  }
  rule give on Given as given { set case.haulier = given.haulier }
  rule ask on Asked as asked { start QUOTE(hint: asked.hint) }
  rule check on Checked as given { start CHECK(claim: given.claim, photo: given.photo) }
  rule drive on Driving { start DRIVE() }
  rule lapse on Lapsing { start LAPSE() }
  rule price on Priced as priced { set case.price = priced.price }
  rule tender on Tendered as given {
    set case.price = null
    set case.haulier = given.haulier
    start QUOTE(hint: "for \${given.haulier}")
  }
  rule dear on QUOTE.DONE as quoted when quoted.price == "secret-a, dear" {
    set case.price = null
    set case.haulier = "B"
    start QUOTE(hint: "for B")
  }
}
`;

const TASK = `id step state assignee input result error branch executions { error }
  evidence { id } review { candidate reason actor evidence { id } } delivery { payload }`;
export const EVENT = `kind handover actor data caseKey taskId task { ${TASK} } case { facts }`;

const EVERYTHING = `{
  cases { nodes { facts events(first: 100) { nodes { kind data } } processInstances { state
    workflowInstances { totalCount nodes { workflow output reason tasks { nodes { ${TASK} } } } } } } }
  tasks { totalCount nodes { ${TASK} workflowInstance { processInstance { id } } } }
  reviews { nodes { candidate evidence { id } } }
  alerts(open: null) { totalCount nodes { text task { input } } }
  deliveries { totalCount nodes { payload task { input } } }
  events(first: 200) { nodes { ${EVENT} } }
}`;

/** All that a caller can read, as data and as text. */
export async function everything(caller) {
  const { data, errors } = await caller.ask(EVERYTHING);
  expect(errors, JSON.stringify(errors)).to.equal(undefined);
  return { ...data, text: JSON.stringify(data) };
}
