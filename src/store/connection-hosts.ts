import { UnusableDatabase } from "./failures.js";

export interface DatabaseHost {
  /** For messages. Unlike the URL, it holds no password. */
  readonly name: string;
  readonly url: string;
}

const PARTS = /^(\w+:\/\/(?:[^/?]*@)?)([^/?]*)([^?]*)\??(.*)$/s;
const HOST = /^(\[[^\]]+\]|[^:[\]\s]+)(:\d{1,5})?$/;

/**
 * The driver takes one host. libpq also takes `//one:5432,two:5433/name`, and
 * `?host=one,two&port=5432,5433` with one port for each host or one for all.
 */
export function hostsOf(url: string): DatabaseHost[] {
  const [, start, authority = "", path, query = ""] = PARTS.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const names = parameters.get("host")?.split(",") ?? [];
  if (names.length > 1) {
    const ports = parameters.get("port")?.split(",") ?? [""];
    if (ports.length !== 1 && ports.length !== names.length) {
      throw badList(`it has ${names.length} hosts and ${ports.length} ports`);
    }
    if (names.includes("")) throw badList("a host is empty");
    const others = query.split("&").filter((pair) => !/^(host|port)=/.test(pair));
    return names.map((name, index) => {
      const port = ports[index] ?? ports[0];
      const own = [`host=${encodeURIComponent(name)}`, `port=${port}`, ...others].join("&");
      return { name: port ? `${name}:${port}` : name, url: `${start}${authority}${path}?${own}` };
    });
  }
  if (!authority.includes(",")) return [{ name: names[0] ?? authority, url }];
  return authority.split(",").map((name, index) => {
    if (!HOST.test(name)) throw badList(`item ${index + 1} is not HOST or HOST:PORT`);
    return { name, url: `${start}${name}${path}${query && `?${query}`}` };
  });
}

function badList(why: string): UnusableDatabase {
  return new UnusableDatabase(`The list of hosts in the database's address is not valid: ${why}.`);
}
