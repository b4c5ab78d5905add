/** An expression that has no value: a division by zero, an overflow, a limit passed. */
export class EvaluationError extends Error {
  override readonly name = "EvaluationError";
}
