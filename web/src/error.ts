import type { Status } from "./native/api.js";

/** A fault, or the refusal of a call that should have made something. */
export class StanceError extends Error {
  override name = "StanceError";

  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}
