import { listHeldWrites } from "./holds.ts";
import { previewPullAction } from "./preview.ts";
import { takeAction } from "./take-action.ts";

export const acts = { take: takeAction, preview: previewPullAction, holds: listHeldWrites };
