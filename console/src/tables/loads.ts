import { kinds } from "../api/use-live";

/** What may change a table's rows or its shape. */
export const LOADS = kinds("TABLE_LOADED", "RELEASE_DEPLOYED");
