"""From a catch to a coupon: evidence, verdicts, the ledger and the desk."""
