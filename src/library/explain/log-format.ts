/** The origin of a trace that was read from a log. It stands alone, so that the page need not load the reader. */
export const LOG_FORMAT = { format: 'call-log', label: "A bot's log" } as const;
