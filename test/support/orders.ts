import { folderWith } from "./folder.js";

/** The least that has a message, a code task and a fact to read back. */
export const ORDERS = `case ORDER key no { no: Code, price: Int?, notes: [Text] = [] }
message Placed for ORDER { no: Code, weight: Int }
message Noted for ORDER { no: Code, note: Text }
role DESK { owner "desk", writes price }
skill Price(weight: Int) -> Int { executor code }
workflow PRICE(weight: Int) for ORDER owner DESK on failure hold {
  outcome DONE
  task price = Price(weight: weight)
  set case.price = price
  complete DONE
}
process ORDERING for ORDER on failure hold {
  begin on Placed as placed { start PRICE(weight: placed.weight) }
  rule finish when reached(PRICE.DONE) { complete }
}
process NOTING for ORDER on failure hold {
  begin on Noted as first { set case.notes = [first.note] }
  rule note on Noted as noted { set case.notes = case.notes + [noted.note] }
}
`;

/** A pack whose `Price` is `handler`, given as source text. */
export function ordersPack(handler = "({ weight }) => weight * 2", files = {}) {
  return folderWith({
    "orders.way": ORDERS,
    "waybill.config.mjs": `export default { handlers: { Price: ${handler} } }`,
    ...files,
  });
}

export const placed = (no, weight = 1) => ({ message: "Placed", id: no, payload: { no, weight } });
