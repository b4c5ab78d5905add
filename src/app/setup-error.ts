/** A fault in what the user supplied (a setting, a folder, a configuration): shown with no stack. */
export class SetupError extends Error {
  override name = "SetupError";
}
