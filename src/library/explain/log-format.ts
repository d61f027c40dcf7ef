/** The origin of a trace that was read from a log. It stands alone, so that the page need not load the reader. */
export const LOG_FORMAT = { format: 'call-log', label: "A bot's log" } as const;

/** The title of a freeze that a log shows no 429 for, and that is put down to a full limit. */
export const STALL = 'A short wait without a 429';
