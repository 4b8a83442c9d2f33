/** `unchanged`: the sync was a no-op. `own_event`: caused by the App's own write. `failed`: GitHub denied access. */
export type DeliveryOutcomeCode = "acted" | "unchanged" | "ignored" | "own_event" | "failed";

/** `outcome` is display text. Code must compare only `outcomeCode`. */
export type DeliveryOutcome = { outcomeCode: DeliveryOutcomeCode; outcome: string; iterationNumber?: number };

/** The `event` of a delivery row for a sync that no webhook triggered. GitHub has no event of this name. */
export const SYNC_EVENT = "sync";

const PREFIX_BY_OUTCOME_CODE: Record<DeliveryOutcomeCode, string> = {
  acted: "",
  unchanged: "Nothing to do: ",
  ignored: "Ignored: ",
  own_event: "Ignored: ",
  failed: "GitHub refused access: ",
};

export function createDeliveryOutcome(
  outcomeCode: DeliveryOutcomeCode,
  outcomeText: string,
): DeliveryOutcome {
  return { outcomeCode, outcome: PREFIX_BY_OUTCOME_CODE[outcomeCode] + outcomeText };
}
