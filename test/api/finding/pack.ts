export const PACK = `
enum Size { D20, D40 }
type Box { number: Code, kilos: Decimal = 1, seals: [Code] = [] }
type Route { port: Text, days: Int = 3 }
case BOOKING key no {
  no: Code
  customer: Text = ""
  consignee: Text = ""
  etd: Instant?
  sails: Date?
  price: Decimal = 0
  count: Int?
  transit: Duration?
  urgent: Bool = false
  size: Size = D20
  boxes: [Box] = []
  route: Route?
  margin: Text = ""
  index container = map(case.boxes, b => b.number)
  index etd = case.etd
  index price = case.price
  index consignee = case.consignee
  index transit = case.transit
  index port = case.route?.port
  index reference = "\${case.no}x\${case.margin}"
}
message Booked for BOOKING {
  no: Code, customer: Text = "acme", consignee: Text = "", etd: Instant?, sails: Date?
  price: Decimal = 0, count: Int?, transit: Duration?, urgent: Bool = false, size: Size = D20
  boxes: [Box] = [], route: Route?, margin: Text = ""
}
message Moved for BOOKING { no: Code, etd: Instant? }
message Transferred for BOOKING { no: Code, customer: Text }
message Closed for BOOKING { no: Code }
role SHIPPER { scope BOOKING.customer, reads consignee, etd, boxes }
role PAYER { scope BOOKING.consignee, reads price, margin }
process SHIPPING for BOOKING on failure hold {
  begin on Booked as it {
    set case.customer = it.customer
    set case.consignee = it.consignee
    set case.etd = it.etd
    set case.sails = it.sails
    set case.price = it.price
    set case.count = it.count
    set case.transit = it.transit
    set case.urgent = it.urgent
    set case.size = it.size
    set case.boxes = it.boxes
    set case.route = it.route
    set case.margin = it.margin
  }
  rule move on Moved as it { set case.etd = it.etd }
  rule transfer on Transferred as it { set case.customer = it.customer }
  rule close on Closed { complete }
}
`;

export const FIND = `query ($where: JSON, $search: String, $orderBy: String, $descending: Boolean,
    $states: [InstanceState!], $first: Int, $after: String) {
  cases(where: $where, search: $search, orderBy: $orderBy, descending: $descending,
      states: $states, first: $first, after: $after) {
    nodes { key } totalCount pageInfo { hasNextPage endCursor }
  }
}`;

/** The keys on all the pages, which must be as many as the count says. */
export async function keysOf(caller, args) {
  const keys = [];
  for (let after; ;) {
    const { nodes, pageInfo, totalCount } = await caller.get(FIND, { ...args, after });
    keys.push(...nodes.map(({ key }) => key[0]));
    if (pageInfo.hasNextPage) after = pageInfo.endCursor;
    else if (keys.length === totalCount) return keys;
    else throw new Error(`${keys.length} were listed and ${totalCount} counted`);
  }
}

/** Whether the words and sort keys of every tenant are up to date. */
export async function isCaughtUp({ database }) {
  const { rowCount } = await database.pool.query(`
    select from waybill.commits, waybill.search_head s
    where commits.position isnull or commits.position > s.position
    union all select from waybill.tenants t left join waybill.search_coverage s using (tenant)
    where t.release > 0 and (s.release is distinct from t.release or not is_whole)`);
  return rowCount === 0;
}
