/** The maximum repository count of a bulk request. The browser imports this module. */
export const MAX_BULK_REPOSITORIES = 100;
