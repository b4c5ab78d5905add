import ipaddr from "ipaddr.js";

const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");

/** An IPv4 address that is wrapped in an IPv6 one is judged as itself. */
export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return (
    address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_UNICAST))
  );
}

/** Whether a connection may go to `address`, which `host` is or resolves to. */
export type EgressRule = (host: string, port: number, address: string) => boolean;

/** `allowed` lists names and addresses, each with or without a port. */
export function egressRule(allowed: readonly string[]): EgressRule {
  const exceptions = allowed.map(exceptionFor);
  return (host, port, address) =>
    isPublicAddress(address) || exceptions.some((allows) => allows(host, port, address));
}

function exceptionFor(entry: string): EgressRule {
  const [, listed = entry, onlyPort] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  const name = canonical(listed);
  return (host, port, address) =>
    (onlyPort === undefined || Number(onlyPort) === port) &&
    (canonical(host) === name || canonical(address) === name);
}

function canonical(host: string): string {
  const bare = host.replace(/^\[|\]$|\.$/g, "").toLowerCase();
  return ipaddr.isValid(bare) ? ipaddr.process(bare).toString() : bare;
}
