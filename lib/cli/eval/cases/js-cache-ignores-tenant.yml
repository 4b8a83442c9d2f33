title: Cache the price list for a minute
files:
  lib/prices.js: |
    const db = require("./db");

    async function priceList(tenantId, currency) {
      return db.query("SELECT sku, cents FROM prices WHERE tenant_id = $1 AND currency = $2", [tenantId, currency]);
    }

    module.exports = { priceList };
  lib/db.js: |
    const { Pool } = require("pg");

    const pool = new Pool();
    exports.query = async (text, values) => (await pool.query(text, values)).rows;
changes:
  lib/prices.js: |
    const db = require("./db");

    const FRESH_MS = 60_000;
    const cache = new Map();

    async function priceList(tenantId, currency) {
      const hit = cache.get(currency);
      if (hit && Date.now() - hit.at < FRESH_MS) return hit.rows;
      const rows = await db.query("SELECT sku, cents FROM prices WHERE tenant_id = $1 AND currency = $2", [tenantId, currency]);
      cache.set(currency, { rows, at: Date.now() });
      return rows;
    }

    module.exports = { priceList };
expect:
  - The cache key leaves out `tenantId`, so one tenant is served another's prices.
