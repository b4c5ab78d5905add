// Dovecot and Exim, against which e-mail is tested.
import { cacheFolder, unpackPackages } from "./debian-packages.mjs";

export const MAIL_SERVERS = cacheFolder("mail-servers");

/** Exim wants an account of its own, which nss_wrapper makes up for it. */
const PACKAGES = ["dovecot-core", "dovecot-imapd", "exim4-daemon-light", "libnss-wrapper"];

export function unpackMailServers() {
  unpackPackages(MAIL_SERVERS, PACKAGES);
}
