// `POLICY_FILE` is declared outside parse.ts, so that the dashboard does not bundle the YAML parser.
export const POLICY_FILE = ".tribunal.yml";
