import type { StoredEvidence } from "../../store/evidence.js";

const SHOWN = /^(image\/(jpeg|png|gif|webp|avif|bmp|tiff|heic|heif)|text\/plain)$/;
const SAVED =
  /^((audio|video)\/[\w.-]+|text\/csv|application\/(pdf|json|zip|msword|vnd\.(ms-excel|openxmlformats-[\w.-]+)))$/;

/**
 * Files come from outsiders and are served from the console's own origin, so three things each keep
 * one from running as script: only a type known to be inert is ever named, all but pictures and
 * plain text is a download, and whatever a browser does show is sandboxed.
 */
export function downloadHeaders(evidence: StoredEvidence): Record<string, string> {
  const [essence = ""] = evidence.mediaType.split(";");
  const shown = SHOWN.test(essence);
  return {
    "content-type": shown || SAVED.test(essence) ? evidence.mediaType : "application/octet-stream",
    "content-disposition": shown ? "inline" : "attachment",
    "content-security-policy": "default-src 'none'; sandbox",
    "x-content-type-options": "nosniff",
    "content-length": String(evidence.size),
  };
}
