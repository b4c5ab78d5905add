// Patroni, etcd and HAProxy, on which failover is tested.
import { cacheFolder, unpackPackages } from "./debian-packages.mjs";

export const CLUSTER_SERVERS = cacheFolder("cluster-servers");

const PACKAGES = ["patroni", "python3-etcd", "etcd-server", "haproxy", "iproute2"];

export function unpackClusterServers() {
  unpackPackages(CLUSTER_SERVERS, PACKAGES);
}
