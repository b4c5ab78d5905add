import { matching, requireVariable, webAddress } from "../app/environment.js";
import { SetupError } from "../app/setup-error.js";

/** A request that got no result. `code` is the API's own, or UNREACHABLE if nothing answered. */
export class RequestFailure extends SetupError {
  constructor(
    readonly code: string,
    message: string,
    /** Set if the server asked for a pause before the same request is sent again. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** `variables` is JSON text, so that a caller can pass on what a user wrote without changing it. */
export type ApiClient = <Data>(query: string, variables: string) => Promise<Data>;

interface Answer<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

const key = matching(/^[!-~]+$/, "an API key, as `waybill dev` or `waybill keys create` prints it");

/** A client of the API at WAYBILL_URL, with WAYBILL_KEY. */
export function createApiClient(): ApiClient {
  const url = requireVariable(process.env, "WAYBILL_URL", webAddress).replace(/\/+$/, "");
  const headers = {
    authorization: `Bearer ${requireVariable(process.env, "WAYBILL_KEY", key)}`,
    "content-type": "application/json",
  };

  return async <Data>(query: string, variables: string) => {
    const body = `{"query":${JSON.stringify(query)},"variables":${variables}}`;
    const { response, text } = await post(url, { method: "POST", headers, body });
    const { data, errors } = parseAnswer<Data>(text);
    if (data && !errors) return data;

    const [error] = errors ?? [];
    const code = error?.extensions?.code ?? codeOfStatus(response.status);
    const message =
      error?.message ?? `${url} answered HTTP ${response.status}, and not as Waybill does`;
    const retryAfterMs =
      response.status === 429
        ? (Number(response.headers.get("retry-after")) || 1) * 1000
        : undefined;
    const hint = code === "UNAUTHENTICATED" ? " (check WAYBILL_KEY)" : "";
    throw new RequestFailure(code, message + hint, retryAfterMs);
  };
}

async function post(url: string, request: RequestInit) {
  try {
    const response = await fetch(`${url}/graphql`, request);
    return { response, text: await response.text() };
  } catch (error) {
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const reason = cause.message || cause.code;
    throw new RequestFailure("UNREACHABLE", `The server at ${url} cannot be reached (${reason})`);
  }
}

/** A proxy, or whatever else is at a wrong address, answers with a page of its own. */
function parseAnswer<Data>(text: string): Answer<Data> {
  try {
    return (JSON.parse(text) as Answer<Data> | null) ?? {};
  } catch {
    return {};
  }
}

function codeOfStatus(status: number): string {
  if (status === 413) return "LIMIT_EXCEEDED";
  return [502, 503, 504].includes(status) ? "UNAVAILABLE" : "UNEXPECTED";
}
