# A real coupon for the wall to show.
Coupon coupon        # a named prize has no value_cents
string serial
string[] languages   # of a named prize; an empty one stands for all
string[] names       # one for each language
uint8[] picture      # WebP; empty when there is none
