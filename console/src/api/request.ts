import { createStore } from "../store";
import { common } from "../words/common";
import { authorization } from "./credential";

export type Path = readonly (string | number)[];

/** The API's refusal, or UNAVAILABLE where there was no answer. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly path: Path = [],
    /** Those that a broken `ensure` reads, in the record at `path`. */
    readonly fields?: readonly string[],
  ) {
    super(message);
  }
}

export function isUnavailable(error: Error | null): boolean {
  return error instanceof Refusal && error.code === "UNAVAILABLE";
}

export function isConflict(error: Error | null): boolean {
  return error instanceof Refusal && error.code === "CONFLICT";
}

/** The key has been revoked, has expired or never was one. */
export const isRejected = createStore(false);

/** An operation's text, which knows the shapes of its answer and of its variables. */
export type Operation<Data, Variables> = string & {
  readonly types?: { readonly answer: Data; readonly variables: Variables };
};

interface Failure {
  errors?: { message: string; extensions?: { code?: string; path?: Path; fields?: string[] } }[];
}

export async function request<Data, Variables>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const body = JSON.stringify({ query, variables });
  return (await post<{ data: Data }>("graphql", body, "application/json")).data;
}

/** Gives the id of the stored file. */
export async function storeEvidence(file: File): Promise<string> {
  const type = file.type || "application/octet-stream";
  return (await post<{ id: string }>("evidence", file, type)).id;
}

export async function fetchEvidence(id: string): Promise<Blob> {
  const response = await fetch(`evidence/${id}`, {
    headers: { authorization: await authorization() },
  });
  if (!response.ok) throw refusalOf((await response.json()) as Failure);
  return response.blob();
}

async function post<Answer>(path: string, body: BodyInit, type: string): Promise<Answer> {
  const answer = await authorization()
    .then((given) => {
      const headers = { authorization: given, "content-type": type };
      return fetch(path, { method: "POST", headers, body });
    })
    .then(async (response) => {
      const answer = (await response.json()) as Answer & Failure;
      // A proxy has answered in the server's place.
      return response.ok || answer.errors ? answer : Promise.reject();
    })
    .catch(() => {
      throw new Refusal("UNAVAILABLE", common.unreachable);
    });
  if (answer.errors) throw refusalOf(answer);
  return answer;
}

function refusalOf({ errors: [error] = [] }: Failure): Refusal {
  const code = error?.extensions?.code ?? "INTERNAL_SERVER_ERROR";
  if (code === "UNAUTHENTICATED") isRejected.set(true);
  return new Refusal(
    code,
    error?.message ?? code,
    error?.extensions?.path,
    error?.extensions?.fields,
  );
}
