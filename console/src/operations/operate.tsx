import { request } from "../api/request";
import { Action } from "../parts/action";
import { useSession } from "../shell/session";

interface Props {
  readonly mutation:
    "retryTask" | "cancelTask" | "cancelWorkflow" | "resumeProcess" | "resolveAlert";
  readonly id: string;
  readonly label: string;
  readonly effect: string;
}

/** An operator's mutation that takes only an id and a reason. */
export function Operate({ mutation, id, ...shown }: Props) {
  if (!useSession().has("operate")) return null;
  const text = `mutation ($id: ID!, $reason: String!) { ${mutation}(id: $id, reason: $reason) { id } }`;
  const look = mutation.startsWith("cancel") ? "small danger" : "small";
  return <Action {...shown} look={look} run={(reason) => request(text, { id, reason })} />;
}
