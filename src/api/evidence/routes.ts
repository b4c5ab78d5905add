import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { mediaTypeOf } from "../../executors/media-type.js";
import { requireEvidenceSize } from "../../store/evidence-chunks.js";
import type { StoredEvidence } from "../../store/evidence.js";
import { Refusal } from "../../values/refusal.js";
import { partiesAsText } from "../access/parties.js";
import { maySeeEvidence } from "../access/evidence.js";
import { found } from "../lookups.js";
import type { Gateway } from "../transport/endpoint.js";
import { admitRequest } from "../transport/http.js";
import { downloadHeaders } from "./download-headers.js";
import { followLink, LINK_PERIOD_SECONDS } from "./links.js";

type Download = FastifyRequest<{ Params: { id: string }; Querystring: Record<string, unknown> }>;

/** `POST /evidence` and `GET /evidence/ID`. */
export async function serveEvidence(app: FastifyInstance, gateway: Gateway): Promise<void> {
  const { store, engine, limits } = gateway.services;
  const files = store.evidence;

  async function upload(request: FastifyRequest, reply: FastifyReply) {
    try {
      const access = await admitRequest(gateway, request, reply);
      if (!access.mayStoreEvidence) {
        throw new Refusal(
          "FORBIDDEN",
          "only who may publish or finish something may store evidence",
        );
      }
      requireEvidenceSize(Number(request.headers["content-length"] ?? 0), limits);
      const { id, sha256 } = await files.store(
        access.tenant,
        request.raw.iterator({ destroyOnReturn: false }),
        {
          mediaType: uploadedType(request),
          origin: "upload",
          storedBy: access.subject,
          party: partiesAsText(access.principal.parties),
        },
      );
      return { id, sha256 };
    } catch (error) {
      if (request.raw.errored) throw new Refusal("BAD_USER_INPUT", "the upload was cut short");
      // Closing the connection on a client that is still sending would lose it the answer.
      request.raw.resume();
      throw error;
    }
  }

  async function byLink({ params, query }: Download, reply: FastifyReply): Promise<StoredEvidence> {
    const evidence = await followLink(files, params.id, query, engine.now());
    if (!evidence) throw new Refusal("FORBIDDEN", "this link has expired or is not valid");
    reply.header("cache-control", `private, max-age=${LINK_PERIOD_SECONDS}`);
    return evidence;
  }

  async function byBearer(request: Download, reply: FastifyReply): Promise<StoredEvidence> {
    const access = await admitRequest(gateway, request, reply);
    const [evidence] = await files.find(access.tenant, [request.params.id]);
    const isSeen = evidence && (await maySeeEvidence(store, access, [evidence.id])).size > 0;
    reply.header("cache-control", "no-store");
    return found(isSeen ? evidence : null, "evidence");
  }

  // In a scope of their own, where no body is parsed.
  await app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", (_request, _body, done) => done(null));
    scope.post("/evidence", upload);
    scope.get("/evidence/:id", async (request: Download, reply) => {
      const evidence = await ("signature" in request.query ? byLink : byBearer)(request, reply);
      const content = request.method === "HEAD" ? [] : files.content(evidence);
      return reply
        .headers(downloadHeaders(evidence))
        .send(Readable.from(content, { objectMode: false }));
    });
  });
}

/** A form's envelope or a compressed body would be stored in place of the file, so each is refused. */
function uploadedType({ headers }: FastifyRequest): string {
  const mediaType = mediaTypeOf(headers["content-type"] ?? "application/octet-stream");
  const encoding = headers["content-encoding"] ?? "identity";
  if (mediaType.startsWith("multipart/form-data") || encoding !== "identity") {
    throw new Refusal(
      "BAD_USER_INPUT",
      "send the file itself as the body, not a form and not compressed",
    );
  }
  // This is what curl says when it is told no type.
  return mediaType === "application/x-www-form-urlencoded" ? "application/octet-stream" : mediaType;
}
