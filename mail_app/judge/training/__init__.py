"""Rebuild the judge's weights from labelled mail. Only this package needs scikit-learn."""
