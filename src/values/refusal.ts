export type RefusalCode =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "BAD_USER_INPUT"
  | "CONFLICT"
  | "LIMIT_EXCEEDED"
  | "CURSOR_EXPIRED"
  | "UNAVAILABLE";

/** An error meant for the caller: its message is safe to show, and nothing has changed. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;
  /** The field at fault, such as `["inbound", 0, "legId"]`. The message names it too. */
  readonly path: readonly (string | number)[] | undefined;
  /** Where an `ensure` is broken: the fields that it reads, of the record at `path`. */
  readonly fields: readonly string[] | undefined;

  constructor(
    code: RefusalCode,
    message: string,
    path?: readonly (string | number)[],
    fields?: readonly string[],
  ) {
    super(message);
    this.code = code;
    this.path = path;
    this.fields = fields;
  }
}
