import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { CATALOGUE, WHO_AM_I, type CatalogueAnswer, type Me } from "../api/generated";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import { keepDraftsOf } from "../forms/drafts";
import { resumeUploads } from "../forms/uploads";

/** The server decides what is allowed. This only keeps the console from offering the rest. */
export interface Session extends Required<CatalogueAnswer> {
  readonly me: Me;
  readonly developing: boolean;
  readonly seesCases: boolean;
  readonly seesWork: boolean;
  readonly has: (grant: string) => boolean;
  readonly isIn: (role: string) => boolean;
  readonly seesTeam: boolean;
  readonly mayReassign: (role: string) => boolean;
  readonly mayAnswer: (task: Answerable) => boolean;
}

interface Answerable {
  readonly assignee: string | null;
  readonly needsSomeoneElse: boolean;
  readonly workflowInstance: { readonly role: string };
}

const RETRY_MS = 5000;

async function loadSession(): Promise<Session> {
  const { me, developing, supervisedRoles } = await request(WHO_AM_I, {});
  keepDraftsOf([me.tenant, me.subject, ...me.parties]);
  await resumeUploads();
  const has = (grant: string) =>
    me.grants.some(
      (it) => it === grant || it === "admin" || (it === "operate" && grant === "read"),
    );
  const seesCases = has("read") || me.roles.length > 0;
  const wanted = {
    cases: seesCases,
    messages: seesCases || has("publish"),
    tables: has("read") || has("data"),
  };
  const {
    cursor = "",
    caseTypes = [],
    messageTypes = [],
    referenceTables = [],
  } = await request(CATALOGUE, wanted);
  const seesWork = has("read") || caseTypes.some(({ worked }) => worked);
  const isIn = (role: string) =>
    has("admin") || me.roles.includes(role) || supervisedRoles.includes(role);
  return {
    me,
    developing,
    cursor,
    caseTypes,
    messageTypes,
    referenceTables,
    seesCases,
    seesWork,
    has,
    isIn,
    seesTeam: has("operate") || supervisedRoles.length > 0,
    mayReassign: (role) => has("operate") || supervisedRoles.includes(role),
    mayAnswer: ({ assignee, needsSomeoneElse, workflowInstance }) =>
      isIn(workflowInstance.role) && !needsSomeoneElse && (assignee ?? me.subject) === me.subject,
  };
}

export function useSessionQuery() {
  useFollowing(["session"], kinds("RELEASE_DEPLOYED"));
  return useQuery({
    queryKey: ["session"],
    queryFn: loadSession,
    // A screen on a wall has nobody to press "Try again".
    refetchInterval: ({ state }) => state.data === undefined && RETRY_MS,
  });
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  return use(SessionContext)!;
}
