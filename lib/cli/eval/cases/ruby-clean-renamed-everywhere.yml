title: Rename Cart#sum to Cart#subtotal
description: It leaves out shipping, which the old name did not say.
files:
  lib/cart.rb: |
    class Cart
      def initialize(lines)
        @lines = lines
      end

      def sum
        @lines.sum { |line| line.cents * line.quantity }
      end
    end
  lib/checkout.rb: |
    class Checkout
      SHIPPING_CENTS = 495

      def total(cart)
        cart.sum + SHIPPING_CENTS
      end
    end
  lib/report.rb: |
    class Report
      def revenue(payments)
        payments.map(&:cents).sum
      end
    end
changes:
  lib/cart.rb:
    - { old: def sum, new: def subtotal }
  lib/checkout.rb:
    - { old: cart.sum, new: cart.subtotal }
expect: []
