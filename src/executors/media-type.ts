import { MIMEType } from "node:util";
import { Refusal } from "../values/refusal.js";

const PLAIN_TYPE = /^[\w.+-]{1,127}\/[\w.+-]{1,127}$/;
const PLAIN_CHARSET = /^[\w-]{1,40}$/;

/** The type and its charset, in lower case. It goes back out in a header, so nothing else is kept. */
export function mediaTypeOf(declared: string): string {
  try {
    const { essence, params } = new MIMEType(declared);
    const charset = params.get("charset")?.toLowerCase() ?? "";
    if (PLAIN_TYPE.test(essence)) {
      return PLAIN_CHARSET.test(charset) ? `${essence};charset=${charset}` : essence;
    }
  } catch {
    // Refused below, like a type that parses and is odd.
  }
  throw new Refusal("BAD_USER_INPUT", "evidence needs a media type such as image/jpeg");
}
