import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { request, type Operation } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import type { Schema } from "../forms/schema";

interface Me {
  readonly tenant: string;
  readonly subject: string;
  readonly grants: readonly string[];
  readonly roles: readonly string[];
  readonly party: string | null;
}

export interface CaseType {
  readonly name: string;
  readonly key: readonly string[];
  readonly schema: Schema;
  readonly worked: boolean;
}

interface Catalogue {
  readonly cursor?: string;
  readonly caseTypes?: readonly CaseType[];
  readonly messageTypes?: readonly { readonly name: string; readonly schema: Schema }[];
}

/** The server decides what is allowed. This only keeps the console from offering the rest. */
export interface Session extends Required<Catalogue> {
  readonly me: Me;
  readonly developing: boolean;
  readonly seesCases: boolean;
  readonly seesWork: boolean;
  readonly has: (grant: string) => boolean;
  readonly isIn: (role: string) => boolean;
}

const ME: Operation<{ me: Me; developing: boolean }> =
  "{ me { tenant subject grants roles party } developing }";

const CATALOGUE: Operation<Catalogue> = `query ($cases: Boolean!, $messages: Boolean!) {
  cursor @include(if: $cases)
  caseTypes @include(if: $cases) { name key schema worked }
  messageTypes @include(if: $messages) { name schema }
}`;

const RETRY_MS = 5000;

async function loadSession(): Promise<Session> {
  const { me, developing } = await request(ME);
  const has = (grant: string) =>
    me.grants.some(
      (it) => it === grant || it === "admin" || (it === "operate" && grant === "read"),
    );
  const seesCases = has("read") || me.roles.length > 0;
  const wanted = { cases: seesCases, messages: seesCases || has("publish") };
  const { cursor = "", caseTypes = [], messageTypes = [] } = await request(CATALOGUE, wanted);
  const seesWork = has("read") || caseTypes.some(({ worked }) => worked);
  const isIn = (role: string) => has("admin") || me.roles.includes(role);
  return { me, developing, cursor, caseTypes, messageTypes, seesCases, seesWork, has, isIn };
}

export function useSessionQuery() {
  useFollowing(["session"], kinds("RELEASE_DEPLOYED"));
  return useQuery({
    queryKey: ["session"],
    queryFn: loadSession,
    // A wall that starts before its server has nobody to press a button.
    refetchInterval: ({ state }) => state.data === undefined && RETRY_MS,
  });
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  return use(SessionContext)!;
}
