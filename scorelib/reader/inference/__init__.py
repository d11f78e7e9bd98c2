"""A table as ranked proposals. Values decide which are feasible, and header aliases rank them."""
