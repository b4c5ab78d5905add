import { useQuery } from "@tanstack/react-query";
import { REPORT, type ReportVariables } from "../api/generated";
import { request } from "../api/request";

/** A report is dear, so it follows no events, and is not asked for again while it is refused. */
export function useReport(variables: ReportVariables, enabled = true) {
  return useQuery({
    queryKey: [REPORT, variables],
    queryFn: async () => (await request(REPORT, variables)).report,
    enabled,
    retry: false,
    refetchInterval: false,
  });
}
