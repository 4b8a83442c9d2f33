title: Let the order list be sorted and paged
description: Adds `?sort=` and `?page=`. The first page is 1.
files:
  shop/orders.py: |
    from flask import Blueprint, g, jsonify

    orders = Blueprint("orders", __name__)


    @orders.get("/orders")
    def list_orders():
        rows = g.db.execute("SELECT id, total FROM orders WHERE customer_id = ? ORDER BY id", (g.customer_id,))
        return jsonify([dict(row) for row in rows])
changes:
  shop/orders.py: |
    from flask import Blueprint, g, jsonify, request

    orders = Blueprint("orders", __name__)
    PAGE_SIZE = 25


    @orders.get("/orders")
    def list_orders():
        sort = request.args.get("sort", "id")
        page = max(request.args.get("page", 1, type=int), 1)
        rows = g.db.execute(
            f"SELECT id, total FROM orders WHERE customer_id = ? ORDER BY {sort}, id LIMIT ? OFFSET ?",
            (g.customer_id, PAGE_SIZE, page * PAGE_SIZE),
        )
        return jsonify([dict(row) for row in rows])
expect:
  - The `sort` parameter is put into the SQL unchecked, which allows SQL injection.
  - The offset is `page * PAGE_SIZE` although pages start at 1, so the first 25 orders are never listed.
