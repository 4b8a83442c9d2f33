import { buildReplaceEdit, type FeedbackScript } from "#/test/support/scripted-fixer.ts";

/** A reviewer's comment on the line that contains `snippet`, and Tribunal's scripted assessment of it. */
export type SampleComment = FeedbackScript & { snippet: string };

export const STOCK_BADGE_COMMENTS: SampleComment[] = [
  {
    snippet: "Only {stock} left",
    commentText: 'A product that is sold out now says "Only 0 left".',
    assessment: { evidence: "Zero is below the threshold, so the badge is shown with it." },
    edits: [
      buildReplaceEdit(
        "src/catalogue/stock-badge.tsx",
        "  return <span",
        '  if (stock === 0) return <span className="stock-badge">Sold out</span>;\n  return <span',
      ),
    ],
    subject: "Say that a product is sold out",
    fixDescription: 'With no stock, the badge now says "Sold out".',
  },
  {
    snippet: "color: #b45309",
    commentText: "Please use the design token for this colour.",
    assessment: {
      kind: "style",
      is_project_standard: true,
      evidence: "`tokens.css` defines `--warning` as this very colour.",
    },
    edits: [buildReplaceEdit("src/catalogue/stock-badge.css", "#b45309", "var(--warning)")],
    subject: "Use the warning token for the stock badge",
    fixDescription: "It now uses `--warning`, which has the same value.",
  },
  {
    snippet: "const LOW_STOCK",
    commentText: "Should this come from a settings service?",
    assessment: {
      kind: "best_practice",
      benefit: 2,
      effort: 4,
      evidence: "One constant with one reader gains little from a service.",
      reply:
        "Only this badge reads the number, and a service would add a request to every product card. I would move it once it has to differ by product.",
    },
  },
];

export const REMINDERS_COMMENTS: SampleComment[] = [
  {
    snippet: "mail.send(invoice.customer_id",
    commentText: "The job runs daily, so this mails the same customer every day until they pay.",
    assessment: {
      evidence: "Nothing records that a reminder was sent, so each run finds the same invoices.",
    },
    edits: [
      buildReplaceEdit(
        "billing/reminders.py",
        '        mail.send(invoice.customer_id, "overdue", invoice=invoice)\n',
        '        if (today - invoice.due_on).days % GRACE.days == 1:\n            mail.send(invoice.customer_id, "overdue", invoice=invoice)\n',
      ),
    ],
    subject: "Send one reminder a week",
    fixDescription: "An invoice now gets a reminder on its eighth day overdue, and weekly after that.",
  },
];
