/** A line of the input, numbered from 1. `bytes` is absent if the line was too long to keep. */
export interface Line {
  number: number;
  bytes?: Buffer;
}

const NEWLINE = 0x0a;

/**
 * The lines that each chunk completes, so that a fast source gives many at once and a slow one is
 * never kept waiting. Unlike `readline`, it holds no more than `maxBytes` of a line without end.
 */
export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<Line[]> {
  let number = 0;
  let parts: Buffer[] = [];
  let length = 0;

  function append(part: Buffer): void {
    length += part.length;
    if (length <= maxBytes) parts.push(part);
  }

  function endLine(): Line {
    const bytes = length <= maxBytes ? Buffer.concat(parts) : undefined;
    parts = [];
    length = 0;
    return { number: ++number, bytes };
  }

  for await (const chunk of chunks) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      append(chunk.subarray(start, end));
      lines.push(endLine());
      start = end + 1;
    }
    append(chunk.subarray(start));
    yield lines;
  }
  if (length > 0) yield [endLine()];
}

/** The same bytes, in chunks that end no more than `most` lines each. */
export async function* limitLines(
  chunks: AsyncIterable<Buffer>,
  most: number,
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    let start = 0;
    let lines = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, end + 1)) {
      if (++lines % most !== 0) continue;
      yield chunk.subarray(start, end + 1);
      start = end + 1;
    }
    if (start < chunk.length) yield chunk.subarray(start);
  }
}
