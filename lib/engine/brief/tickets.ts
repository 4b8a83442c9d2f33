import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { type Guidance, markApplied } from "#/lib/domain/rules/guidance.ts";
import type { TicketSelection } from "#/lib/domain/tickets/ticket.ts";
import { truncateText, wrapInDataBlock } from "./data-block.ts";

const MAX_TICKET_CHARACTERS = 4_000;

/** Renders `tickets` as data blocks. Texts are masked before truncation, because a partial secret is not detected. */
export async function renderTickets({
  tickets,
  omittedGuidance,
}: TicketSelection): Promise<{ text: string; guidance: Guidance[]; privateIds: string[] }> {
  const maskedTickets = await maskStrings(
    tickets.map(({ id, title, body }) => ({ id, text: `${id} ${title}\n${body}` })),
  );
  return {
    text: maskedTickets
      .map(({ text }) => wrapInDataBlock(truncateText(text, MAX_TICKET_CHARACTERS)))
      .join("\n"),
    privateIds: tickets.flatMap(({ id, isPrivate }) => (isPrivate ? id : [])),
    guidance: [
      ...maskedTickets.map(({ id, text }) =>
        markApplied({ kind: "ticket", id }, text.length > MAX_TICKET_CHARACTERS ? "truncated" : null),
      ),
      ...omittedGuidance,
    ],
  };
}
