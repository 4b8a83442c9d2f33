title: Simplify the defaults of the product form
description: No change in behaviour.
files:
  src/ProductForm.php: |
    <?php

    final class ProductForm
    {
        private const DEFAULT_TAX_PERCENT = 20;

        /** Books and children's clothes are sold with a tax of 0. */
        public static function taxPercent(array $input): int
        {
            if (!isset($input['tax']) || $input['tax'] === '') {
                return self::DEFAULT_TAX_PERCENT;
            }
            return (int) $input['tax'];
        }
    }
changes:
  src/ProductForm.php:
    - old: "!isset($input['tax']) || $input['tax'] === ''"
      new: "empty($input['tax'])"
expect:
  - '`empty` is true for "0", so a product with a tax of 0 gets the default of 20 percent.'
