import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { CLUSTER_SERVERS } from "../../../scripts/cluster-servers.mjs";

/*
 * The whole run is in a network namespace of its own, with no way out. A bridge there joins Waybill
 * and HAProxy to three more namespaces, which stand for the database's machines.
 */

const WAYBILL_ADDRESS = "10.0.0.1";
const BRIDGE = "bridge0";

export const SERVERS_ENV = {
  PATH: [
    ...["usr/bin", "usr/sbin", "bin"].map((it) => join(CLUSTER_SERVERS, it)),
    process.env.PATH,
  ].join(":"),
  LD_LIBRARY_PATH: ["x86_64", "aarch64"]
    .map((it) => join(CLUSTER_SERVERS, `usr/lib/${it}-linux-gnu`))
    .join(":"),
};

function ip(commands: string[], inside: string[] = []): void {
  const [program, ...words] = [...inside, "ip", "-batch", "-"];
  execFileSync(program, words, { input: `${commands.join("\n")}\n`, env: SERVERS_ENV });
}

export function buildBridge(): void {
  ip([
    "link set lo up",
    `link add name ${BRIDGE} type bridge`,
    `address add ${WAYBILL_ADDRESS}/24 dev ${BRIDGE}`,
    // Otherwise it would take that of one of its ports, and change it when that is pulled out.
    `link set ${BRIDGE} address 02:00:00:00:00:01 up`,
  ]);
}

export async function addMachine(name: string, address: string) {
  const holder = spawn("unshare", ["--net", "sh", "-c", "echo; exec sleep infinity"]);
  await once(holder.stdout, "data");
  const inside = ["nsenter", `--net=/proc/${holder.pid}/ns/net`];
  const plugIn = `link set dev ${name} master ${BRIDGE} up`;
  ip([`link add name ${name} type veth peer name eth0 netns ${holder.pid}`, plugIn]);
  ip(["link set lo up", `address add ${address}/24 dev eth0`, "link set eth0 up"], inside);
  return {
    /** The words before a command that is to run on it. */
    inside,
    /** Its packets vanish, and nobody is told. */
    unplug: () => ip([`link set dev ${name} nomaster`]),
    /** It reaches Waybill, but not these. */
    block: (others: string[]) =>
      ip(
        others.map((it) => `route add blackhole ${it}`),
        inside,
      ),
    reconnect() {
      ip([plugIn]);
      ip(["route flush type blackhole"], inside);
    },
  };
}
