import { exportCsv } from "./export.ts";
import { searchFindings } from "./list.ts";

export const findings = { list: searchFindings, export: exportCsv };
