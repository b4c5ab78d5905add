import { buildClientSchema, getIntrospectionQuery } from "graphql";

/** The same caller, at `/graphql/typed` of a node. */
export function typed(api, { bearer }) {
  return api.as(bearer, "/graphql/typed");
}

export async function schemaOf(client) {
  return buildClientSchema({
    __schema: await client.get(getIntrospectionQuery({ specifiedByUrl: true })),
  });
}

/** A type's fields, each with its own type as text. */
export function fieldsOf(schema, type) {
  const fields = Object.entries(schema.getType(type).getFields());
  return Object.fromEntries(fields.map(([name, field]) => [name, String(field.type)]));
}

export const PACK = `
/// How it is paid.
enum Terms {
  /// Before loading.
  PREPAID
  CREDIT
}
enum Hazard { FLAMMABLE, TOXIC }
/// A box, which may hold others.
type Parcel {
  /// As on its label.
  label: Code
  weight: Decimal = 1
  inside: [Parcel] = []
  ensure weight > 0 else "a parcel weighs something"
}
type Costing { supplier: Text, hazard: Hazard? }

/// One export booking.
case BOOKING key bookingNo {
  bookingNo: Code
  customer: Text = ""
  /// The last moment for gate-in.
  cutOff: Instant?
  sails: Date?
  transit: Duration = 2d
  price: Decimal = 0
  dong: Int = 0
  urgent: Bool = false
  terms: Terms = PREPAID
  parcels: [Parcel] = []
  photos: [Evidence] = []
  /// What we keep to ourselves.
  margin: Decimal = 0
  costing: Costing?
}
case VOYAGE key carrier, number { carrier: Code, number: Int, port: Text = "" }

message Booked for BOOKING {
  bookingNo: Code
  customer: Text = "acme"
  sails: Date?
  transit: Duration = 2d
  price: Decimal = 0
  dong: Int = 0
  urgent: Bool = false
  terms: Terms = PREPAID
  parcels: [Parcel] = []
  photos: [Evidence] = []
}
/// The carrier has changed the cut-off.
message CutOffMoved for BOOKING { bookingNo: Code, cutOff: Instant }
message Costed for BOOKING { bookingNo: Code, margin: Decimal, costing: Costing? }
message Scheduled for VOYAGE { carrier: Code, number: Int, port: Text }

role SHIPPER { scope BOOKING.customer, reads cutOff, parcels, price, publishes CutOffMoved }
role FINANCE { owner "finance", reads margin }
workflow BILL() for BOOKING owner FINANCE on failure hold { outcome DONE  complete DONE }

process SHIPMENT for BOOKING on failure hold {
  begin on Booked as it {
    set case.customer = it.customer
    set case.sails = it.sails
    set case.transit = it.transit
    set case.price = it.price
    set case.dong = it.dong
    set case.urgent = it.urgent
    set case.terms = it.terms
    set case.parcels = it.parcels
    set case.photos = it.photos
  }
  rule move on CutOffMoved as it { set case.cutOff = it.cutOff }
  rule cost on Costed as it { set case.margin = it.margin  set case.costing = it.costing }
}
process SAILING for VOYAGE on failure hold {
  begin on Scheduled as it { set case.port = it.port }
}
`;

export const SHIPPER = { roles: ["SHIPPER"], party: "acme" };
export const BOOK = `mutation ($input: BookedInput!) { publishBooked(input: $input) { duplicate } }`;
