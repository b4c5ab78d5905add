/** `Ship` sends one command. `Spread` sends `count` of them, numbered on from `first`. */
export const PARCELS = `
case PARCEL key id { id: Text, receipt: Text? }
message Ship for PARCEL { id: Text, to: Text = "depot", text: Text = "" }
message Spread for PARCEL { id: Text, first: Int = 0, count: Int, destinations: Int = 1 }
message Bill for PARCEL { id: Text, amount: Decimal = 1 }
channel CHAT(text: Text) {}
channel ERP(amount: Decimal) {}
role DESK { owner "desk-lead", writes receipt, channels CHAT, ERP }

workflow SHIP(to: Text, text: Text) for PARCEL owner DESK on failure hold {
  outcome DONE
  send notice = CHAT(text: text) { to to }
  complete DONE
}
workflow SPREAD(first: Int, size: Int, destinations: Int) for PARCEL owner DESK on failure hold {
  outcome DONE
  each all = n in range(first, first + size - 1) join all limit 1 {
    send notice = CHAT(text: text(n)) { to text(n % destinations) }
    yield n
    after 1h { fail "late" }
  }
  complete DONE
}
workflow BILL(amount: Decimal) for PARCEL owner DESK on failure hold {
  outcome DONE
  send invoice = ERP(amount: amount) { await  idempotency "bill-\${case.id}"  after 1d { fail "late" } }
  set case.receipt = invoice.receipt
  complete DONE
}
process SENDING for PARCEL on failure hold {
  begin on Ship as m { start SHIP(to: m.to, text: m.text) }
  begin on Spread as m { start SPREAD(first: m.first, size: m.count, destinations: m.destinations) }
  begin on Bill as m { start BILL(amount: m.amount) }
  rule finish when reached(SHIP.DONE) or reached(SPREAD.DONE) or reached(BILL.DONE) { complete }
}`;
