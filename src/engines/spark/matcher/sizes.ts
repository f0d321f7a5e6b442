/** The client counts values in about this many records, however many there are. */
export const SAMPLE_RECORDS = 200_000;

/** Up to this many pairs go to one task as if they were one group, which takes less time than telling groups apart. */
export const FEW_PAIRS = 20_000;
