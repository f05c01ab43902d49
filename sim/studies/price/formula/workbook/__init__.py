"""The formula as a workbook: a row for each unit, whose cost is worked out from its cells as they are typed."""

from sim.studies.price.formula.workbook.writing import as_file

__all__ = ["as_file"]
