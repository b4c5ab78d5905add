import { folderWith } from "../support/folder.js";

/** A task, an awaited send and a wait; `Paid` may come at any time. */
const INVOICES = `
case ORDER key no { no: Text, price: Int = 0 }
message Placed for ORDER keep 1ms { no: Text, note: Text = "" }
message Paid for ORDER { no: Text }
channel ERP(no: Text) {}
role DESK { owner "desk", writes price, channels ERP }
skill Price(note: Text) -> Int { executor code  attempts 1 }
workflow BILL(note: Text) for ORDER owner DESK on failure hold {
  outcome DONE
  task price = Price(note: note)
  set case.price += price
  send invoice = ERP(no: case.no) { await  after 1d { fail "late" } }
  wait paid = Paid { after 1d { fail "late" } }
  complete DONE
}
process BILLING for ORDER on failure hold {
  begin on Placed as placed { start BILL(note: placed.note) }
  rule finish when reached(BILL.DONE) { complete }
}`;

export const LOOPBACK = { WAYBILL_EGRESS_ALLOW: "127.0.0.1" };

export function invoicesPack(price = "() => 7") {
  const config = `export default { handlers: { Price: ${price} } }`;
  return folderWith({ "invoices.way": INVOICES, "waybill.config.mjs": config });
}

export function bindErp(site, { url }) {
  const text = `mutation($settings: JSON!) {
    bindChannel(channel: "ERP", connector: "http", settings: $settings) { version }
  }`;
  return site.ask(text, { settings: { url } });
}

/** The order of each invoice that the receiver has had, repeats included. */
export function invoiced({ requests }) {
  return requests.map(({ body }) => /"no":"(\w+)"/.exec(body)[1]);
}
