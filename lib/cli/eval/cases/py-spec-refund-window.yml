title: Add the refund window
description: Implements the eligibility rules of docs/design-docs/refunds.
files:
  docs/design-docs/refunds/spec.md: |
    # Refunds

    1. An order can be refunded up to and including the 30th day after it was delivered.
    2. An order that has not been delivered can always be refunded.
    3. An order is refunded at most once.
  shop/order.py: |
    from dataclasses import dataclass
    from datetime import date


    @dataclass
    class Order:
        placed_on: date
        delivered_on: date | None
        refunded: bool
changes:
  shop/refunds.py: |
    from datetime import date, timedelta

    from shop.order import Order

    WINDOW = timedelta(days=30)


    def can_refund(order: Order, today: date) -> bool:
        if order.refunded:
            return False
        if order.delivered_on is None:
            return True
        return today - order.placed_on <= WINDOW
expect:
  - The 30 days are counted from `placed_on`, and the spec counts them from delivery.
