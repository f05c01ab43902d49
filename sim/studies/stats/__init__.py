"""Statistical methods. They work on arrays, know no study, and write no sentences."""
