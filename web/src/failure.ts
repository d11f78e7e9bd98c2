/** Something that went wrong outside the user's data. Its kind names a `failure.` message. */
export class Failure extends Error {
  constructor(readonly kind: string) {
    super(kind);
  }
}

/** By its field, because the boot script and the page's script each have their own copy of the class. */
export const getFailureKind = (error: unknown, fallback = "bug") =>
  (error as Partial<Failure> | null)?.kind ?? fallback;
