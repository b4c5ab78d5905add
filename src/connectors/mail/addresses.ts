import addressparser from "nodemailer/lib/addressparser";

export interface Address {
  readonly name: string;
  readonly address: string;
}

const ADDRESS = /^[^\s\p{Cc}@<>()[\],;:"\\]{1,64}@[\p{L}\p{N}][\p{L}\p{N}.-]{0,189}$/u;

export function isAddress(text: string): boolean {
  return ADDRESS.test(text);
}

/**
 * A list with commas or semicolons. Undefined unless it is wholly addresses: the parser would take
 * the second of two that only a space parts for a name, and that person would get nothing.
 */
export function parseAddresses(text: string): Address[] | undefined {
  if (/\p{Cc}/u.test(text) || text.length > 20_000) return undefined;
  const found = addressparser(text, { flatten: true });
  const isSound = ({ name, address }: Address) =>
    isAddress(address) && (!name.includes("@") || name === address || text.includes(`"${name}"`));
  return found.every(isSound) ? found : undefined;
}
