const MB = 2 ** 20;

/** The most that a federate may send in one frame. A checkpoint of a million agents takes a fraction of it. */
export const MAX_FRAME_BYTES = 256 * MB;
/** The most calls, list entries and columns in one frame. Each costs the decoder far more than its bytes. */
export const MAX_FRAME_ITEMS = 2 ** 22;
/** The longest text or JSON argument. */
export const MAX_TEXT_BYTES = 64 * MB;
/** A list of messages goes on in a new frame once it has grown to this. */
export const FULL_FRAME_BYTES = MB;

/** A sender's credit: it stops once this many frames, or bytes, are not yet acknowledged. */
export const WINDOW_FRAMES = 256;
export const WINDOW_BYTES = 8 * MB;

/** The most federate connections that one listening RTI serves. */
export const MAX_SESSIONS = 1024;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MB)} MB`;
