import type { Database } from "./database.js";
import { readGauges, type GaugeReadings } from "./upkeep/gauges.js";

/** All that the probes and the metrics ask of the database. */
export interface Health {
  isReadOnly(): Promise<boolean>;
  readGauges(): Promise<GaugeReadings>;
}

export function healthOf({ pool, writePool }: Database): Health {
  return {
    /** It asks through the connections that commits use, which slow queries cannot take up. */
    async isReadOnly() {
      const text = "select where current_setting('transaction_read_only')::boolean";
      return (await writePool.query(text)).rowCount === 1;
    },
    readGauges: () => readGauges(pool),
  };
}
