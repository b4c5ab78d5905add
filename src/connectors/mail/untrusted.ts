import { messageOf, NotSent } from "../not-sent.js";

/** Both libraries mark a failed STARTTLS, but pass on a bad certificate as an error of the socket. */
export function untrustedTls(host: string, error: Error, isMarked: boolean): NotSent | undefined {
  if (!isMarked && !/certificate/i.test(error.message)) return undefined;
  const why = `${host} gave no trusted TLS (${messageOf(error)}): see the settings \`ca\` and \`tls\``;
  return new NotSent(why, "once mended");
}
