import { TROUBLE } from "../api/generated";
import { kinds, useLive } from "../api/use-live";

export function useTrouble() {
  return useLive(TROUBLE, {}, kinds("ALERT_", "DELIVERY_"));
}
