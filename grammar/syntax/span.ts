/** A stretch of a file, in UTF-16 offsets into its text exactly as it was given. */
export interface Span {
  readonly path: string;
  readonly start: number;
  /** Just past the last character. */
  readonly end: number;
}

export interface Spanned {
  readonly span: Span;
}

export interface Name extends Spanned {
  /** In Unicode's normal form C. */
  readonly text: string;
}

export interface Documented extends Spanned {
  /** The `///` lines before it, without their slashes. */
  readonly doc: string | undefined;
}

export interface Comment extends Spanned {
  /** As written, slashes included. */
  readonly text: string;
}
