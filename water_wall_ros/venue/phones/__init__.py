"""The pages that visitors open on their own phones: the game, and a coupon."""
