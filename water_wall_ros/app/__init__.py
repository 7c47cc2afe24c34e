"""The wall as a whole: the graph's tables, supervision, `play`, bags and the doctor."""
