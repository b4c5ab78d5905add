import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { NotSent } from "../not-sent.js";
import type { EgressRule } from "./rule.js";

/**
 * The `lookup` for a socket to `host`, which finds only addresses that the rule allows. Node looks
 * up no literal address, so one that is not allowed throws here.
 */
export function guardedLookup(rule: EgressRule, host: string, port: number): LookupFunction {
  const refusal = () =>
    new NotSent(`${host} is not a public address, nor listed in WAYBILL_EGRESS_ALLOW`, "never");
  if (isIP(host) && !rule(host, port, host)) throw refusal();
  return (name, wanted, found) =>
    lookup(name, { ...wanted, all: true }, (error, addresses) => {
      if (error) return found(error, []);
      const allowed = addresses.filter(({ address }) => rule(host, port, address));
      found(allowed.length > 0 ? null : refusal(), allowed);
    });
}
