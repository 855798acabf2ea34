"""Going away and coming back: the preview, the choices for each series, and the review."""
