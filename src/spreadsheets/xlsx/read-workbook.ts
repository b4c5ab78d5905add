import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { unzipSync } from "fflate";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Worksheet } from "./worksheets.js";

/** The most by which DEFLATE can pack anything. */
const BEST_RATIO = 1032;
/** The heap that a workbook gets: enough for real ones, whose cells lie close together. */
const BASE_HEAP_MB = 192;
const HEAP_PER_BYTE = 12;

/**
 * The library holds a sheet as a full grid, so a few cells far apart can ask for any amount of
 * memory. On a thread of its own it can use up only its own heap, and does not stall a server.
 */
export async function readWorkbook(
  chunks: AsyncIterable<Uint8Array>,
  limits: Limits,
): Promise<Worksheet[]> {
  const bytes = await collect(chunks, limits);
  const size = unpackedSize(bytes);
  requireWithin(size, limits);
  const worker = new Worker(new URL(import.meta.resolve("#worksheets")), {
    workerData: bytes,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: BASE_HEAP_MB + (size * HEAP_PER_BYTE) / 2 ** 20 },
  });
  try {
    const [json] = (await once(worker, "message")) as [string];
    return JSON.parse(json) as Worksheet[];
  } catch (error) {
    if (!isTooLarge(error as NodeJS.ErrnoException)) throw damaged(error);
    const message = "The workbook's cells lie too far apart. Copy the table to a new workbook.";
    throw new Refusal("LIMIT_EXCEEDED", message);
  }
}

/** The library refuses the very largest grids itself, and says so only in words. */
function isTooLarge({ code, message }: NodeJS.ErrnoException): boolean {
  return code === "ERR_WORKER_OUT_OF_MEMORY" || / spans \d+ rows x \d+ columns /.test(message);
}

async function collect(chunks: AsyncIterable<Uint8Array>, limits: Limits): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    requireWithin((size += chunk.length), limits);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** From the archive's directory alone. The library unpacks no part beyond the size stated there. */
function unpackedSize(bytes: Uint8Array): number {
  let total = 0;
  try {
    unzipSync(bytes, {
      filter({ name, size, originalSize, compression }) {
        // A part that states no size could have any.
        const isUnsized = size === 0 && compression !== 0 && !name.endsWith("/");
        total += originalSize || (isUnsized ? bytes.length : size) * BEST_RATIO;
        return false;
      },
    });
  } catch (error) {
    throw damaged(error);
  }
  return total;
}

function requireWithin(size: number, { workbookBytes }: Limits): void {
  if (size <= workbookBytes) return;
  throw new Refusal(
    "LIMIT_EXCEEDED",
    `Unpacked, the workbook is over ${workbookBytes} bytes (${limitName("workbookBytes")}). ` +
      "Remove other sheets, or save the sheet as CSV.",
  );
}

function damaged(error: unknown): Refusal {
  const message = `The file cannot be read as XLSX (${(error as Error).message}). Save it again as XLSX or CSV.`;
  return new Refusal("BAD_USER_INPUT", message);
}
