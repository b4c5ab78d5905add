import { GraphQLBoolean, GraphQLID, GraphQLScalarType, GraphQLString } from "graphql";
import type { ScalarKind } from "../../values/type.js";
import { jsonOf } from "../types/scalars.js";

/**
 * Those declared here pass a value through as it is. What is stored is canonical already, and what
 * comes in is decoded by the language's own rules, whose refusal names the field.
 */
export const SCALARS: Readonly<Record<ScalarKind, GraphQLScalarType>> = {
  Text: GraphQLString,
  Code: GraphQLString,
  Bool: GraphQLBoolean,
  Evidence: GraphQLID,
  Int: new GraphQLScalarType({
    name: "SafeInt",
    description: "A whole number within ±(2^53 - 1), where `Int` has only 32 bits.",
    parseValue: (value) => value,
    parseLiteral: jsonOf,
  }),
  Decimal: new GraphQLScalarType({
    name: "Decimal",
    description: 'An exact decimal of up to 34 digits, as a string: "1250.5".',
    parseValue: (value) => value,
    parseLiteral: jsonOf,
  }),
  Date: new GraphQLScalarType({
    name: "Date",
    description: 'A day of the calendar: "2030-01-31".',
  }),
  Instant: new GraphQLScalarType({
    name: "Instant",
    description: 'A moment, given with any offset and answered in UTC: "2030-01-31T10:00:00Z".',
  }),
  Duration: new GraphQLScalarType({
    name: "Duration",
    description: 'A length of time in ISO 8601, where a day is 24 hours: "P1DT2H".',
  }),
};
