import { request, type Operation } from "../api/request";
import { Action } from "../parts/action";
import { useSession } from "../shell/session";

interface Props {
  readonly mutation: Operation<unknown, { id: string; reason: string }>;
  readonly look?: "small danger";
  readonly id: string;
  readonly label: string;
  readonly about: string;
  readonly effect: string;
}

/** An operator's mutation that takes only an id and a reason. */
export function Operate({ mutation, id, ...shown }: Props) {
  if (!useSession().has("operate")) return null;
  return (
    <Action
      {...shown}
      name={`${mutation} ${id}`}
      run={(reason) => request(mutation, { id, reason })}
    />
  );
}
