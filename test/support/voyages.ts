/** Bookings that are found by their containers and by their voyage. */
export const VOYAGES = `
case BOOKING key no {
  no: Code, customer: Code?, voyage: Code?, boxes: [Code] = [], etd: Instant?, log: [Int] = []
  index container = case.boxes
  index voyage = case.voyage
}
message Booked for BOOKING { no: Code, customer: Code?, voyage: Code?, boxes: [Code] = [] }
message Loaded for BOOKING keep 0s { no: Code, boxes: [Code] }
message Noted for BOOKING { no: Code, n: Int }
message Closed for BOOKING keep 0s { no: Code }
message Relayed for BOOKING keep 0s { no: Code, container: Code, n: Int }
message GatedIn for BOOKING by container keep 14d { container: Code, n: Int }
message Weighed for BOOKING by container keep 14d { container: Code }
message Moved for every BOOKING by voyage keep 0s { voyage: Code, n: Int, etd: Instant? }

role DESK { owner "lead", reads *, writes log }
role SHIPPER { owner "sales", scope BOOKING.customer, publishes GatedIn, Moved }

workflow SAIL() for BOOKING owner DESK on failure hold {
  outcome WEIGHED
  wait weight = Weighed { after case.etd ?? now + 9000d { fail "missed" } }
  complete WEIGHED
}

process SHIP for BOOKING on failure hold {
  begin on Booked as m {
    set case.customer = m.customer
    set case.voyage = m.voyage
    set case.boxes = m.boxes
    start SAIL()
  }
  rule load on Loaded as m { set case.boxes = m.boxes }
  rule note on Noted as m { set case.log += m.n }
  rule gate on GatedIn as m { set case.log += m.n }
  rule move on Moved as m { set case.log += m.n  set case.etd = m.etd }
  rule relay on Relayed as m { publish GatedIn(container: m.container, n: m.n) }
  rule close on Closed { complete }
}`;
