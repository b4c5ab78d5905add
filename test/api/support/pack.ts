/** Stands wherever only FINANCE, or whoever reads everything, may look. */
export const SECRET = "s3cret";

/** Each booking gets one of every kind of row, spread over three roles. */
export const PACK = `
case BOOKING key no {
  no: Code
  customer: Text = ""
  cutOff: Instant?
  margin: Text = ""
  price: Decimal = 0
  tags: [Text] = []
}
case ACCOUNT key holder { holder: Code, note: Text = "" }

message Booked for BOOKING {
  no: Code, customer: Text, margin: Text, price: Decimal = 0, tags: [Text] = [], photos: [Evidence] = []
}
message Opened for BOOKING { no: Code, customer: Text, price: Decimal = 0, tags: [Text] = [] }
message CutOffMoved for BOOKING { no: Code, cutOff: Instant }
message MarginSet for BOOKING { no: Code, margin: Text }
message Transferred for BOOKING { no: Code, customer: Text }
message Withdrawn for BOOKING { no: Code }
message Paid for BOOKING { no: Code }
message Divided for BOOKING { no: Code, by: Int }
message Noted for ACCOUNT { holder: Code, note: Text }

role SHIPPER {
  scope BOOKING.customer
  scope ACCOUNT.holder
  reads cutOff, tags, note
  publishes CutOffMoved, Paid, Noted
}
role AGENT { owner "agency", scope BOOKING.customer, reads price }
role DESK { owner "desk-lead", reads cutOff, customer, tools lookUp, channels ERP }
role FINANCE { owner "finance-lead", reads *, channels ERP }

tool lookUp(no: Code) -> Text
channel ERP(text: Text) { title "ERP" }
channel CHAT(text: Text) { title "Chat" }

decision Band(weight: Int) -> Int unique {
  when < 10  then 1
  when >= 10 then 100 % (weight - 10)
}

type Weight { kilos: Int }
skill Weigh(no: Code) -> Weight { executor external, tools lookUp, attempts 2 backoff 1ms }
skill Sign(no: Code) -> Text { executor human }
skill Quote(margin: Text) -> Text { executor code }
skill Stamp(no: Code) -> Text { executor code, attempts 1 }

workflow CHECK(photos: [Evidence]) for BOOKING owner DESK on failure hold {
  outcome DONE(count: Int)
  send notice = ERP(text: "checking")
  review checked = 3 {
    evidence photos
    ensure it > 0 else "a count is positive"
    after 1d { fail "late" }
  }
  complete DONE(count: checked)
}
workflow SIGN() for BOOKING owner DESK on failure hold {
  outcome DONE
  task sign = Sign(no: case.no) { after 1d { fail "late" } }
  complete DONE
}
workflow WEIGH() for BOOKING owner DESK on failure hold {
  outcome DONE
  task weigh = Weigh(no: case.no)
  complete DONE
}
workflow STAMP() for BOOKING owner DESK on failure hold {
  outcome DONE
  task stamp = Stamp(no: case.no)
  complete DONE
}
workflow CONFIRM() for BOOKING owner AGENT on failure hold {
  outcome DONE
  task confirm = Sign(no: case.no) { after 1d { fail "late" } }
  complete DONE
}
workflow QUOTE() for BOOKING owner FINANCE on failure hold {
  outcome DONE(quote: Text)
  task quote = Quote(margin: case.margin)
  complete DONE(quote: quote)
}
workflow BILL() for BOOKING owner FINANCE on failure hold {
  outcome DONE
  send bill = ERP(text: case.margin)
  alert "margin \${case.margin}"
  wait paid = Paid { after 1d { fail "unpaid" } }
  fail "paid, at \${case.margin}"
}

process SHIPPING for BOOKING on failure hold {
  begin on Booked as booked {
    set case.customer = booked.customer
    set case.margin = booked.margin
    set case.price = booked.price
    set case.tags = booked.tags
    start CHECK(photos: booked.photos)
    start SIGN()
    start WEIGH()
    start STAMP()
    start CONFIRM()
    start QUOTE()
    start BILL()
  }
  begin on Opened as opened {
    set case.customer = opened.customer
    set case.price = opened.price
    set case.tags = opened.tags
  }
  rule move on CutOffMoved as moved { set case.cutOff = moved.cutOff }
  rule reprice on MarginSet as given { set case.margin = given.margin }
  rule transfer on Transferred as given { set case.customer = given.customer }
  rule divide on Divided as given { set case.price = 10 / (case.price + given.by) }
  rule withdraw on Withdrawn { cancel "withdrawn at \${case.margin}" }
}
process NOTING for ACCOUNT on failure hold {
  begin on Noted as first { set case.note = first.note }
  rule note on Noted as noted { set case.note = noted.note }
}
`;

export const CONFIG = {
  handlers: {
    Quote: ({ margin }) => `quote ${margin}`,
    Stamp: () => Promise.reject(new Error("out of ink")),
  },
  tools: { lookUp: ({ no }, task) => `${no} of ${task.facts.customer}` },
};
