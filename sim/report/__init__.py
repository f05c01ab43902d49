"""Showing a result. A study hands over a `Document`, which serves the terminal, figures, files and the page."""
