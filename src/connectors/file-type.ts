import { detectMimeType } from "nodemailer/lib/mime-funcs";

/** Many senders call every file `application/octet-stream`, and only its name says what it is. */
export function fileType(name: string, declared?: string): string {
  const isTelling =
    declared && /^[\w.+-]+\/[\w.+-]+(;|$)/.test(declared) && !declared.includes("/octet-stream");
  return isTelling ? declared : detectMimeType(name);
}
