"""Catalogues of translations, and the fonts that draw them."""
