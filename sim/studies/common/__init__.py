"""What the studies share: options, running and storing, the base classes of results, and wording."""
