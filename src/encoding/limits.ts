/** How deep records, arrays and variants may nest in one value. */
export const MAX_DEPTH = 200;

/** How many parts of one value may take no bytes. Without it, four bytes could ask for two billion empty records. */
export const MAX_EMPTY_PARTS = 65_536;

/** How many elements an array may have. */
export const MAX_ELEMENTS = 2 ** 24;

/** How many numbers a value may have and still be kept in typed arrays. */
export const MAX_LANES = 256;
