"""The checks behind `water-wall doctor`. None of them changes anything."""
