import type { DemoSample, SampleDefect } from "./sample.ts";

/** Creates a single-file sample, with a branch name derived from `path`. */
function createSample(
  title: string,
  body: string,
  path: string,
  code: string,
  ...defects: SampleDefect[]
): DemoSample {
  return {
    title,
    body,
    branch: path.replace(/^.*\/|\..*$/g, "").replaceAll("_", "-"),
    files: { [path]: code },
    defects,
  };
}

export const PAGING_SAMPLE = createSample(
  "Page the order history",
  "Order history comes twenty at a time. Pages start at 1.",
  "src/orders/order-pages.ts",
  `export function getOrderPage(page: number, orders: Order[]): Order[] {
  const start = page * PAGE_SIZE;
  return orders.slice(start, start + PAGE_SIZE);
}
`,
  {
    snippet: "page * PAGE_SIZE",
    replacement: "(page - 1) * PAGE_SIZE",
    reviewers: ["contracts"],
    category: "wrong_behaviour",
    title: "The newest twenty orders are on no page",
    claim: "Page 1 starts at the twenty-first order.",
    evidence: "The description says that pages start at 1, and the offset counts from 0.",
    fix: "Subtract one from the page.",
  },
);

export const SEARCH_CACHE_SAMPLE = createSample(
  "Cache search results",
  "Repeated searches are answered from memory.",
  "src/catalogue/search-cache.ts",
  `const results = new Map<string, Promise<Product[]>>();

export function cachedSearch(words: string): Promise<Product[]> {
  if (!results.has(words)) results.set(words, search(words));
  return results.get(words)!;
}
`,
  {
    snippet: "new Map<string, Promise<Product[]>>()",
    reviewers: ["performance", "robustness"],
    category: "memory_leak",
    title: "The search cache only grows",
    claim: "Every distinct search stays in memory until the process restarts.",
    evidence: "Nothing deletes from `results`, and visitors choose the keys.",
    fix: "Bound it by size and by age.",
  },
);

export const FREE_SHIPPING_SAMPLE = createSample(
  "Ship orders over 50.00 for free",
  "Shipping costs 4.90, and nothing from 50.00 on.",
  "src/checkout/shipping.ts",
  `const FREE_FROM_CENTS = 5000;
const FLAT_RATE_CENTS = 490;

export const getShippingCents = (cents: number): number => (cents >= FREE_FROM_CENTS ? 0 : FLAT_RATE_CENTS);
`,
);

export const WISHLIST_SAMPLE = createSample(
  "Move a wishlist into the cart",
  "One button adds everything on the wishlist to the cart.",
  "src/cart/wishlist.ts",
  `export async function moveToCart(wishlist: Wishlist, cart: Cart): Promise<void> {
  wishlist.items.forEach((item) => cart.add(item));
  await wishlist.clear();
}
`,
  {
    snippet: "wishlist.items.forEach((item) => cart.add(item));",
    replacement: "for (const item of wishlist.items) await cart.add(item);",
    reviewers: ["robustness"],
    category: "data_loss_risk",
    title: "The wishlist is cleared before the cart has its items",
    claim: "If adding an item fails, it is gone from the wishlist and missing from the cart.",
    evidence: "`forEach` drops the promises that `cart.add` returns.",
    fix: "Await each addition.",
  },
);

export const CURRENCY_SAMPLE = createSample(
  "Format prices for the visitor's locale",
  "Prices use the visitor's separators and currency sign.",
  "src/catalogue/format-price.ts",
  `export function formatPrice(cents: number, locale: string, currency: string): string {
  const f = new Intl.NumberFormat(locale, { style: "currency", currency });
  return f.format(cents / 100);
}
`,
  {
    snippet: "const f = new Intl",
    reviewers: ["performance"],
    category: "performance_micro_optimization",
    title: "A formatter is built for every price",
    claim: "A page of 60 products builds 60 equal formatters.",
    evidence: "The constructor is called inside `formatPrice`.",
    fix: "Keep one for each locale and currency.",
  },
);

export const RATINGS_SAMPLE = createSample(
  "Show each product's average rating",
  "Product cards show the mean of their ratings.",
  "src/catalogue/ratings.ts",
  `export function averageRating(stars: number[]): number | null {
  return stars.reduce((sum, rating) => sum + rating, 0) / stars.length;
}
`,
  {
    snippet: "return stars.reduce(",
    replacement: "return stars.length === 0 ? null : stars.reduce(",
    reviewers: ["robustness"],
    category: "logic_error",
    title: "An unrated product shows NaN",
    claim: "With no ratings, the function divides 0 by 0.",
    evidence: "The return type allows null, and nothing returns it.",
    fix: "Return null for an empty list.",
  },
);

export const TRACKING_SAMPLE = createSample(
  "Fetch parcel tracking from the carrier",
  "The order page shows where the parcel is.",
  "src/orders/tracking.ts",
  `export async function fetchTracking(parcelId: string): Promise<Tracking> {
  const response = await carrier.get(\`/parcels/\${encodeURIComponent(parcelId)}\`);
  return response.json();
}
`,
  {
    snippet: "return response.json();",
    reviewers: ["robustness"],
    category: "missing_error_handling",
    title: "The carrier's errors are read as tracking",
    claim: "A 404 or a 500 is returned as if it were a parcel's position.",
    evidence: "The status is not checked.",
    fix: "Throw unless the response is ok.",
    basisId: "handle-errors",
  },
);

export const GIFT_NOTE_SAMPLE = createSample(
  "Add a gift note to orders",
  "A note of up to 200 characters is printed on the packing slip.",
  "src/orders/gift-note.ts",
  `import { z } from "zod";

export const giftNote = z.string().trim().max(200).optional();
`,
);

export const VAT_SAMPLE = createSample(
  "Charge VAT by the customer's country",
  "Invoices take their rate from the billing address.",
  "billing/vat.py",
  `RATES = {"DE": 19, "FR": 20, "NL": 21}


def vat_cents(net_cents: int, country: str) -> int:
    return net_cents * RATES[country] // 100
`,
  {
    snippet: "RATES[country]",
    replacement: "RATES.get(country, 0)",
    reviewers: ["contracts"],
    category: "missing_error_handling",
    title: "A country with no rate raises KeyError",
    claim: "No invoice can be made for a customer outside the three countries.",
    evidence: "`country` comes from the billing address, which can be anywhere.",
    fix: "Charge no VAT where there is no rate.",
    basisId: "handle-errors",
  },
);

export const INVOICE_NUMBERS_SAMPLE = createSample(
  "Number invoices by year",
  "Invoice numbers start again each January.",
  "billing/invoice_numbers.py",
  `def next_number(year: int) -> str:
    count = store.count_invoices(year)
    return f"{year}-{count + 1:05}"
`,
  {
    snippet: "store.count_invoices(year)",
    reviewers: ["robustness"],
    category: "race_condition",
    title: "Two invoices can get one number",
    claim: "Two workers that count at the same moment return the same number.",
    evidence: "Nothing is locked between the count and the insert.",
    fix: "Take the number from a sequence.",
  },
);

export const CREDIT_NOTES_SAMPLE = createSample(
  "Name credit notes after their invoice",
  "A credit note's number is its invoice's, with a suffix.",
  "billing/credit_notes.py",
  `def creditNoteNumber(invoice_number: str, index: int) -> str:
    return f"{invoice_number}-C{index}"
`,
  {
    snippet: "creditNoteNumber",
    replacement: "credit_note_number",
    reviewers: ["standards"],
    category: "naming_convention",
    title: "The function's name is in camel case",
    claim: "It is the only one in the package that is.",
    evidence: "Its own parameters are in snake case.",
    fix: "Rename it.",
  },
);

export const PUSH_TOKENS_SAMPLE = createSample(
  "Register devices for push messages",
  "The app sends its push token after signing in.",
  "src/push-tokens.ts",
  `export async function registerDevice(session: Session, token: string): Promise<void> {
  log.info({ session }, "Registering a device");
  await devices.upsert({ customerId: session.customerId, token });
}
`,
  {
    snippet: "log.info({ session },",
    replacement: "log.info({ customerId: session.customerId },",
    reviewers: ["robustness"],
    category: "security_vulnerability",
    title: "The session's secret is written to the log",
    claim: "Whoever reads the log can act as any customer who registered a device.",
    evidence: "The whole session object is logged.",
    fix: "Log only the customer's id.",
  },
);

export const APP_VERSION_SAMPLE = createSample(
  "Turn away apps that are too old",
  "Versions before 2.9.0 are asked to update.",
  "src/app-version.ts",
  `const MIN_VERSION = "2.9.0";

export const isSupported = (version: string): boolean => version >= MIN_VERSION;
`,
  {
    snippet: "version >= MIN_VERSION",
    replacement: 'version.localeCompare(MIN_VERSION, "en", { numeric: true }) >= 0',
    reviewers: ["contracts"],
    category: "logic_error",
    title: "Version 2.10.0 counts as older than 2.9.0",
    claim: "The next minor release would be told to update.",
    evidence: "The versions are compared as text.",
    fix: "Compare their parts as numbers.",
  },
);

export const HEALTH_SAMPLE = createSample(
  "Add a health route",
  "The load balancer can ask whether the API is up.",
  "src/health.ts",
  'export const health = (): Response => Response.json({ status: "ok" });\n',
);
