/**
 * A thread is `ADDRESS/ID`: who wrote, and the Message-ID that began the conversation. Each writer
 * has their own, so nobody gets another's answers by quoting an id.
 */
export interface Thread {
  readonly address: string;
  readonly rootId: string;
}

/** Stands for the address of a program, which is never answered (RFC 3834). */
export const NO_REPLY = "no-reply";

const THREAD = new RegExp(`^(${NO_REPLY}|[^\\s@]+@[^\\s@/]+)/([!-;=?-~]+)$`);

export function threadText({ address, rootId }: Thread): string {
  return `${address}/${rootId}`;
}

export function parseThread(text: string): Thread | undefined {
  const [, address, rootId] = THREAD.exec(text) ?? [];
  return address && rootId ? { address, rootId } : undefined;
}

/** Without their angle brackets. Only those that are fit to go back out in a header. */
export function messageIdsIn(text: string | undefined): string[] {
  return text?.match(/(?<=<)[!-;=?-~]{1,250}(?=>)/g) ?? [];
}
