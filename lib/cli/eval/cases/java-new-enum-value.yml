title: Add a suspended state for accounts with unpaid invoices
description: A suspended account must not be able to use the API until it pays.
files:
  src/main/java/shop/AccountState.java: |
    package shop;

    public enum AccountState { ACTIVE, CLOSED }
  src/main/java/shop/Account.java: |
    package shop;

    public class Account {
        private AccountState state = AccountState.ACTIVE;

        public AccountState state() { return state; }

        public void close() { state = AccountState.CLOSED; }
    }
  src/main/java/shop/api/Gate.java: |
    package shop.api;

    import shop.Account;
    import shop.AccountState;

    public final class Gate {
        public static boolean mayCallApi(Account account) {
            return account.state() != AccountState.CLOSED;
        }
    }
changes:
  src/main/java/shop/AccountState.java:
    - { old: "ACTIVE, CLOSED", new: "ACTIVE, CLOSED, SUSPENDED" }
  src/main/java/shop/Account.java:
    - old: public void close()
      new: |-
        public void suspend() {
                if (state == AccountState.ACTIVE) state = AccountState.SUSPENDED;
            }

            public void close()
expect:
  - "`Gate.mayCallApi` refuses only CLOSED, so a suspended account can still use the API."
