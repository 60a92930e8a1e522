"""A stock Django REST Framework site that was not designed for Strata."""
