/** Where in a model something stands. */
export interface ModelLocation {
  readonly line: number;
  /** Such as `decision "Rate", rule 3, input "Age"`. */
  readonly place: string;
}

/** An error leaves a decision out. A warning says where an imported one differs from the model. */
export interface Remark extends ModelLocation {
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** Ends the import of one decision. */
export class Untranslatable extends Error {
  constructor(
    message: string,
    public location?: ModelLocation,
  ) {
    super(message);
  }
}

export function within(outer: ModelLocation, { line }: { line: number }, part: string) {
  return { line, place: `${outer.place}, ${part}` };
}

/** Gives this location to a failure that has no closer one. */
export function at<Result>(location: ModelLocation, translate: () => Result): Result {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Untranslatable) error.location ??= location;
    throw error;
  }
}
