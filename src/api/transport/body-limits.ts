import { type Readable, Transform } from "node:stream";
import { errorCodes, type FastifyRequest } from "fastify";
import type { Limits } from "../../values/limits.js";
import type { Access } from "../access/access.js";

/*
 * A request is bounded by `requestBytes`, but one that loads a table by `tableBytes`. Which it is
 * shows only in its body, so the larger body is read only from a caller who could load a table.
 */

const mayLoadTable = new WeakSet<FastifyRequest>();

export function largestBody({ requestBytes, tableBytes }: Limits): number {
  return Math.max(requestBytes, tableBytes);
}

/** The limit that a request has passed, if its body was too large. */
export function bodyLimitOf(request: FastifyRequest): "requestBytes" | "tableBytes" {
  return mayLoadTable.has(request) ? "tableBytes" : "requestBytes";
}

/** The body to parse, on a route that takes `largestBody`. Throws if it says that it is too large. */
export function limitBody(
  request: FastifyRequest,
  body: Readable,
  access: Access,
  limits: Limits,
): Readable {
  const stated = request.headers["content-length"];
  if (request.method === "GET" || Number(stated) <= limits.requestBytes) return body;
  const hasTables = (access.release?.linked.all("table").length ?? 0) > 0;
  if (hasTables && access.has("data") && limits.tableBytes > limits.requestBytes) {
    mayLoadTable.add(request);
    return body;
  }
  if (stated !== undefined) throw new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();

  let bytes = 0;
  const counted = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytes += chunk.length;
      done(bytes > limits.requestBytes ? new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE() : null, chunk);
    },
  });
  // The rest is read and dropped, so that a client which is still sending gets the answer.
  body.once("error", (error) => counted.destroy(error));
  return body.pipe(counted).once("error", () => body.resume());
}

/** Before a body is parsed, which takes many times its size. */
export function requireSmallUnlessLoading(
  request: FastifyRequest,
  body: string,
  limits: Limits,
): void {
  if (!mayLoadTable.has(request) || body.includes("loadTable")) return;
  if (Buffer.byteLength(body) <= limits.requestBytes) return;
  mayLoadTable.delete(request);
  throw new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();
}
