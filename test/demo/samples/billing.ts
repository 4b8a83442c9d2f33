import type { DemoSample } from "./sample.ts";

export const BILLING_FILES = {
  "README.md": "# Billing\n\nInvoices, refunds and reminders.\n",
  "billing/models.py": `from dataclasses import dataclass


@dataclass
class Invoice:
    id: int
    customer_id: int
    total_cents: int
    refunded_cents: int = 0
`,
};

/** A pull request whose review is held in the inbox. */
export const REFUNDS_SAMPLE: DemoSample = {
  title: "Allow partial refunds",
  branch: "partial-refunds",
  body: "Support can refund part of an invoice, as often as needed, up to its total.",
  positives: ["The invoice's row is locked while it changes."],
  files: {
    "billing/refunds.py": `from billing import gateway, store
from billing.errors import RefundError


def refund(invoice_id: int, cents: int) -> None:
    with store.locked_invoice(invoice_id) as invoice:
        if not 0 < cents <= invoice.total_cents:
            raise RefundError("The amount is more than can be refunded")

        gateway.refund(invoice.id, cents, retries=3)
        invoice.refunded_cents += cents
`,
  },
  defects: [
    {
      snippet: "cents <= invoice.total_cents:",
      replacement: "cents <= invoice.total_cents - invoice.refunded_cents:",
      reviewers: ["robustness", "contracts"],
      category: "wrong_behaviour",
      title: "Refunds can add up to more than the invoice",
      claim: "Two refunds of 80.00 on an invoice of 100.00 both pass, and 160.00 is paid out.",
      evidence: "The check compares with `total_cents`, and never reads `refunded_cents`.",
      fix: "Compare with what is left to refund.",
    },
    {
      snippet: "cents, retries=3)",
      replacement: 'cents, retries=3, key=f"{invoice.id}:{invoice.refunded_cents}")',
      reviewers: ["robustness"],
      category: "missing_error_handling",
      title: "A retry after a timeout refunds twice",
      claim: "If the gateway takes the refund and its answer is lost, the retry is a second refund.",
      evidence: "The call retries three times and sends no idempotency key.",
      fix: "Send a key that is the same on each try.",
      basisId: "handle-errors",
    },
  ],
};

/** A pull request for which Tribunal's fix is held in the inbox. */
export const REMINDERS_SAMPLE: DemoSample = {
  title: "Remind customers of overdue invoices",
  branch: "claude/overdue-reminders",
  body: "A daily job mails a reminder for each invoice that is a week overdue.",
  files: {
    "billing/reminders.py": `from datetime import date, timedelta

from billing import mail, store

GRACE = timedelta(days=7)


def send_reminders(today: date) -> None:
    for invoice in store.unpaid_invoices(due_before=today - GRACE):
        mail.send(invoice.customer_id, "overdue", invoice=invoice)
`,
  },
  defects: [],
};

/** The pull request that is opened on sign-in and reviewed with simulated latency. */
export const INVOICE_EXPORT_SAMPLE: DemoSample = {
  title: "Export invoices as CSV",
  branch: "invoice-export",
  author: "colleague",
  body: "Customers can download a year's invoices from their account page.",
  positives: ["The csv module does the quoting."],
  files: {
    "billing/export.py": `import csv
import io

from billing import store
from billing.web import Response, route, signed_in


@route("/invoices.csv")
@signed_in
def export_invoices(request) -> Response:
    customer_id = int(request.query["customer"])
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["Invoice", "Customer", "Total"])
    for invoice in store.invoices_of(customer_id, year=request.query.get("year")):
        name = store.customer(invoice.customer_id).name
        writer.writerow([invoice.id, name, f"{invoice.total_cents / 100:.2f}"])
    return Response(out.getvalue(), content_type="text/csv")
`,
  },
  defects: [
    {
      snippet: 'int(request.query["customer"])',
      replacement: "request.session.customer_id",
      reviewers: ["robustness", "contracts"],
      category: "security_vulnerability",
      title: "Any customer can export another's invoices",
      claim: "Changing `?customer=` in the address downloads someone else's invoices.",
      evidence:
        "`signed_in` checks that there is a session, and nothing compares it with the id in the query.",
      fix: "Take the customer from the session.",
    },
    {
      snippet: "store.customer(invoice.customer_id).name",
      reviewers: ["performance"],
      category: "performance_issue",
      title: "The customer is loaded once for every invoice",
      claim: "A year of 5,000 invoices makes 5,000 queries for the same row.",
      evidence: "The lookup is inside the loop, and every invoice has the same customer.",
      fix: "Load the customer before the loop.",
    },
    {
      snippet: "out = io.StringIO()",
      reviewers: ["standards"],
      category: "memory_leak",
      title: "The buffer is never closed",
      claim: "Each export leaves a buffer behind.",
      evidence: "There is no `with` block and no call to `close`.",
      fix: "Open it in a `with` block.",
      critic: {
        opinion: "rejected",
        reason: "A StringIO holds only memory, which is freed when the function returns.",
      },
      judge: { outcome: "drop", reason: "Nothing outlives the call." },
    },
  ],
};
