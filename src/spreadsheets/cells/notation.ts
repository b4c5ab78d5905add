/** What the user has said about how their file is written. */
export interface Notation {
  readonly decimal?: "point" | "comma";
  readonly dates?: "dmy" | "mdy" | "ymd";
  /** An IANA zone or an offset, for times that have none. */
  readonly zone?: string;
}

/** Why a cell has no value. It reads on from the cell's text. */
export class Unreadable extends Error {}
