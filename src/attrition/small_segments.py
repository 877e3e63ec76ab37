"""Among many segments, small ones are forecast and scored, but methods are not compared there."""

# Up to this many segments, comparing in all of them takes only seconds.
MANY_SEGMENTS = 10
# With fewer, a month's cohort is about a dozen customers, and a concordance is known only to within
# 0.05: wider than the differences between methods.
FEWEST_CUSTOMERS = 500

# A note's reason, and what is needed.
NOT_COMPARED = (
    "Too few customers to tell one method from another, so most comparisons of methods leave this "
    "segment out. Its forecasts and scores are made as usual.",
    f"{FEWEST_CUSTOMERS} customers, or at most {MANY_SEGMENTS} segments",
)


def is_too_small_to_compare(customers: float, segments: int) -> bool:
    return segments > MANY_SEGMENTS and customers < FEWEST_CUSTOMERS
