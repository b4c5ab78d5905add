import { InvalidArgumentError } from "commander";

export interface Rename {
  readonly from: string;
  readonly to: string;
}

/** Adds one `--rename OLD=NEW` to those before it. */
export function parseRename(text: string, earlier: Rename[] = []): Rename[] {
  const [from, to, ...rest] = text.split("=").map((name) => name.trim());
  if (from && to && rest.length === 0) return [...earlier, { from, to }];
  throw new InvalidArgumentError("A rename is OLD=NEW, such as FLEET.book=FLEET.bookTruck.");
}
