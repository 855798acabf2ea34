"""A package, so that its tests can share one browser that ends with them."""
