import { createHash, randomBytes } from "node:crypto";
import type { Pool } from "pg";
import type { EvidenceFile } from "../executors/config.js";
import type { EvidenceAccess } from "../executors/host.js";
import type { Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";
import { readChunks, writeChunks, type ByteSource } from "./evidence-chunks.js";

/** Where a file came from. */
export interface Provenance {
  readonly mediaType: string;
  /** Such as `upload` or `task ID`. */
  readonly origin: string;
  /** The caller's subject and party. Absent for what the platform stores itself. */
  readonly storedBy?: string;
  readonly party?: string | null;
}

export interface StoredEvidence {
  readonly tenant: string;
  readonly id: string;
  readonly sha256: string;
  readonly size: number;
  readonly mediaType: string;
  readonly origin: string;
  /** Signs this file's links. Being in the row, it is the same for every node. */
  readonly linkKey: Buffer;
}

const COLUMNS = `tenant, id, sha256, size, media_type AS "mediaType", origin,
  link_key AS "linkKey"`;

/** The indexes that find what cites a file know an id by this shape. */
export function isEvidenceId(id: string): boolean {
  return /^ev_[0-9a-f]{32}$/.test(id);
}

export function evidenceIdsIn(text: string): string[] {
  return text.match(/ev_[0-9a-f]{32}/g) ?? [];
}

/** Bytes are kept once for each tenant and hash. An id names them together with a provenance. */
export class EvidenceStore implements EvidenceAccess {
  constructor(
    private readonly pool: Pool,
    private readonly limits: Limits,
  ) {}

  /**
   * The same bytes with the same provenance keep their id, so that a sender who repeats an upload
   * and then its message repeats the very same message.
   */
  async store(tenant: string, source: ByteSource, from: Provenance): Promise<StoredEvidence> {
    const { sha256, size } = await writeChunks(this.pool, tenant, source, this.limits);
    const provenance = [from.mediaType, from.origin, from.storedBy ?? null, from.party ?? null];
    const fingerprint = createHash("sha256")
      .update(JSON.stringify([sha256, ...provenance]))
      .digest();
    const id = `ev_${randomBytes(16).toString("hex")}`;
    // The row comes last, with its chunks locked against a prune, so an id always names a whole file.
    const { rows } = await this.pool.query<StoredEvidence>(
      `INSERT INTO waybill.evidence
         (tenant, id, sha256, size, fingerprint, link_key, media_type, origin, stored_by, party)
       SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10
       WHERE $4::bigint = (
         SELECT sum(size) FROM (
           SELECT octet_length(bytes) AS size FROM waybill.evidence_chunks
           WHERE tenant = $1 AND sha256 = $3 ORDER BY position FOR SHARE
         ) chunks
       )
       ON CONFLICT (tenant, fingerprint) DO UPDATE SET stored_at = now()
       RETURNING ${COLUMNS}`,
      [tenant, id, sha256, size, fingerprint, randomBytes(32), ...provenance],
    );
    if (rows[0]) return rows[0];
    throw new Refusal("UNAVAILABLE", "the same bytes were being pruned just then: try again");
  }

  /** Those of these ids that the tenant has, in no order. */
  async find(tenant: string, ids: readonly string[]): Promise<StoredEvidence[]> {
    const plausible = ids.filter(isEvidenceId);
    if (plausible.length === 0) return [];
    const { rows } = await this.pool.query<StoredEvidence>(
      `SELECT ${COLUMNS} FROM waybill.evidence WHERE tenant = $1 AND id = ANY($2)`,
      [tenant, plausible],
    );
    return rows;
  }

  content(evidence: StoredEvidence): AsyncIterable<Buffer> {
    return readChunks(this.pool, evidence);
  }

  async read(tenant: string, id: string): Promise<EvidenceFile | undefined> {
    const [evidence] = await this.find(tenant, [id]);
    if (!evidence) return undefined;
    const { size, mediaType, sha256, origin } = evidence;
    const bytes = Buffer.alloc(size);
    let offset = 0;
    for await (const chunk of this.content(evidence)) offset += chunk.copy(bytes, offset);
    return Object.assign(bytes, { mediaType, sha256, origin });
  }

  async has(tenant: string, id: string): Promise<boolean> {
    return (await this.find(tenant, [id])).length > 0;
  }

  async add(tenant: string, bytes: Uint8Array, mediaType: string, origin: string) {
    return (await this.store(tenant, [bytes], { mediaType, origin })).id;
  }
}
