import type { DemoSample } from "./sample.ts";

export const SHOP_FILES = {
  "README.md": "# Shop\n\nThe cart, the checkout and the catalogue.\n",
  "src/db.ts": `import { Pool } from "pg";

export const db = new Pool({ max: 10 });
`,
  "src/checkout/checkout.ts": `import { loadCart } from "../cart/cart";
import { charge } from "../payments";
import { createOrder } from "./orders";

export async function checkout(request: CheckoutRequest): Promise<Order> {
  const cart = await loadCart(request.cartId);
  if (cart.items.length === 0) throw new BadRequest("The cart is empty");

  const total = cart.items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
  const payment = await charge(request.customerId, total);
  return createOrder(cart, payment);
}
`,
  "src/styles/tokens.css": ":root {\n  --surface: #ffffff;\n  --warning: #b45309;\n}\n",
};

/** A pull request with a finding for each outcome: merged, kept, downgraded and rejected. */
export const COUPONS_SAMPLE: DemoSample = {
  title: "Accept coupon codes at checkout",
  branch: "coupon-codes",
  body: "Checkout takes an optional coupon code. A valid coupon lowers the total by its percentage, and each use counts against its limit.",
  positives: ["Coupon rules live in one module, and checkout only calls it."],
  files: {
    "src/checkout/checkout.ts": SHOP_FILES["src/checkout/checkout.ts"]
      .replace(
        "import { createOrder }",
        'import { discounted, redeem } from "./coupons";\nimport { createOrder }',
      )
      .replace("const total =", "const subtotal =")
      .replace(
        "  const payment",
        "  const coupon = request.couponCode ? await redeem(request.couponCode) : null;\n  const total = coupon ? discounted(subtotal, coupon) : subtotal;\n  const payment",
      ),
    "src/checkout/coupons.ts": `import { db } from "../db";

export type Coupon = { id: number; percent: number; uses: number; maxUses: number; expiresAt: Date };

async function findCoupon(code: string): Promise<Coupon | undefined> {
  const { rows } = await db.query(\`select * from coupon where code = '\${code}'\`);
  return rows[0];
}

export async function redeem(code: string): Promise<Coupon> {
  const coupon = await findCoupon(code.trim().toUpperCase());
  if (!coupon || coupon.expiresAt < new Date()) throw new BadRequest("This coupon is not valid");
  if (coupon.uses >= coupon.maxUses) throw new BadRequest("This coupon is used up");

  await db.query("update coupon set uses = $1 where id = $2", [coupon.uses + 1, coupon.id]);
  return coupon;
}

export function discounted(cents: number, { percent }: Coupon): number {
  return cents - (cents * percent) / 100;
}
`,
  },
  defects: [
    {
      snippet: `\`select * from coupon where code = '\${code}'\``,
      replacement: '"select * from coupon where code = $1", [code]',
      reviewers: ["robustness", "standards"],
      category: "security_vulnerability",
      title: "The coupon code is put into SQL unescaped",
      claim:
        "A customer who enters `' OR PERCENT = 100 --` gets any free coupon, and can read other tables the same way.",
      evidence:
        "`checkout` passes `request.couponCode` to `redeem`, which only trims it and makes it upper case.",
      fix: "Pass the code as a query parameter.",
      basisId: "bind-sql-parameters",
      critic: {
        reason:
          "I looked for validation between the request and the query. There is none, and SQL ignores letter case.",
      },
    },
    {
      snippet: "set uses = $1 where id = $2",
      reviewers: ["robustness"],
      category: "race_condition",
      title: "Two checkouts can both take a coupon's last use",
      claim:
        "Both read the same `uses`, both pass the limit and both write the same count, so a single-use coupon can be spent many times at once.",
      evidence: "The check and the update are separate statements, outside any transaction.",
      fix: "Update with `uses = uses + 1 where uses < max_uses`, and refuse the coupon if no row changed.",
      critic: {
        reason: "The pool has ten connections and checkout takes no lock, so the two can interleave.",
      },
    },
    {
      snippet: "cents - (cents * percent) / 100",
      replacement: "cents - Math.floor((cents * percent) / 100)",
      reviewers: ["contracts"],
      category: "logic_error",
      title: "The discounted total can be a fraction of a cent",
      claim: "15% off 999 cents gives 849.15, and `charge` takes whole cents.",
      evidence: "Nothing rounds the result before checkout hands it to `charge`.",
      fix: "Round the discount down.",
      basisId: "L-1",
    },
    {
      snippet: "async function findCoupon",
      reviewers: ["performance"],
      category: "performance_issue",
      title: "Each checkout looks its coupon up again",
      claim: "A popular coupon is read from the database on every checkout.",
      evidence: "`findCoupon` has no cache.",
      fix: "Select only the needed columns, or cache what never changes.",
      critic: {
        opinion: "downgraded",
        severity: "P2",
        reason:
          "It is one row, and only for orders with a coupon. Beside the call to the payment provider it does not show.",
      },
      judge: {
        severity: "P2",
        reason: "The critic is right about the size: worth knowing, and no reason to hold the change.",
      },
    },
    {
      snippet: "discounted(subtotal, coupon)",
      reviewers: ["contracts"],
      category: "crash_inducing_bug",
      title: "A checkout with no coupon passes null to discounted",
      claim: "`discounted` destructures its second argument, so null would throw.",
      evidence: "`coupon` is null when the request has no code.",
      fix: "Skip the discount when there is no coupon.",
      critic: {
        opinion: "rejected",
        reason: "The same line tests `coupon` first. With null, `discounted` is never called.",
      },
      judge: { outcome: "drop", reason: "The quoted line guards the call." },
    },
  ],
};

/** A pull request that is blocked at first, and approved in the third iteration. */
export const PASSWORD_RESET_SAMPLE: DemoSample = {
  title: "Let customers reset their password",
  branch: "password-reset",
  body: "A customer asks for a reset by e-mail and gets a link with a token that lasts an hour.",
  positives: ["The answer is the same whether or not the address is known."],
  files: {
    "src/account/reset.ts": `import { db } from "../db";
import { sendMail } from "../mail";
import { findCustomer } from "./customers";

const LIFETIME_MS = 60 * 60 * 1000;

export async function requestReset(email: string): Promise<void> {
  const customer = await findCustomer(email);
  if (!customer) return;

  const token = Math.random().toString(36).slice(2);
  const expiresAt = new Date(Date.now() + LIFETIME_MS);
  await db.query("insert into reset values ($1, $2, $3)", [customer.id, digest(token), expiresAt]);
  void sendMail(email, "reset", { token });
}
`,
  },
  defects: [
    {
      snippet: "Math.random().toString(36).slice(2)",
      replacement: "crypto.randomUUID()",
      reviewers: ["robustness"],
      category: "security_vulnerability",
      title: "The reset token can be predicted",
      claim:
        "Someone who requests a few resets of their own can work out the next token, and take over another account.",
      evidence: "The token comes from `Math.random`, whose state can be recovered from its output.",
      fix: "Take the token from the `crypto` module.",
    },
    {
      snippet: "export async function requestReset",
      reviewers: ["standards"],
      category: "missing_tests_for_critical_path",
      title: "Nothing tests the reset",
      claim: "A change that stored the token in the clear, or never expired it, would pass CI.",
      evidence: "No test mentions `requestReset`.",
      fix: "Test a known address, an unknown one and an expired token.",
      getRecheckOverrides: (messages) =>
        messages.length > 0
          ? {
              stance: "answers",
              status: "deferred",
              reply: "Noted: the tests follow with the page that uses the token.",
            }
          : { reply: "There is still no test." },
    },
  ],
};

/** Tribunal responds to a review of this pull request with commits, and merges it on approval. */
export const STOCK_BADGE_SAMPLE: DemoSample = {
  title: "Show a badge when stock is low",
  branch: "claude/low-stock-badge",
  body: "Product cards say how many are left once there are five or fewer.",
  files: {
    "src/catalogue/stock-badge.tsx": `import "./stock-badge.css";

const LOW_STOCK = 5;

export function StockBadge({ stock }: { stock: number }) {
  if (stock > LOW_STOCK) return null;
  return <span className="stock-badge">Only {stock} left</span>;
}
`,
    "src/catalogue/stock-badge.css": ".stock-badge {\n  color: #b45309;\n  font-weight: 600;\n}\n",
  },
  defects: [],
};

/** A pull request that triggers a model refusal, and is escalated to a user. */
export const BOT_FILTER_SAMPLE: DemoSample = {
  title: "Block card-testing bots at checkout",
  branch: "bot-filter",
  author: "colleague",
  body: "Refuses a payment after five declined cards from one address within ten minutes.",
  files: {
    "src/checkout/bot-filter.ts": `import { declinesSince } from "./declines";

const WINDOW_MS = 10 * 60 * 1000;
const MAX_DECLINES = 5;

export async function looksLikeCardTesting(address: string): Promise<boolean> {
  return (await declinesSince(address, Date.now() - WINDOW_MS)) >= MAX_DECLINES;
}
`,
  },
  defects: [],
};
