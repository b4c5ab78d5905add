/** Why a line of a scenario has failed, in words for its author. */
export class LineFailure extends Error {
  override readonly name = "LineFailure";
}
