"""A document as the files of a result folder."""

from collections.abc import Iterator

from sim.report import page, playback, table_files, win_chart
from sim.report.document import Chart, Document, Map


def files_of(document: Document, mapped: Map = map) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, the tables first. A parallel `mapped` draws the charts meanwhile."""
    drawn = mapped(_png, document.charts)
    for table in document.tables:
        yield f"{table.name}.csv", table_files.as_csv(table)
        if table.stored_as_parquet:
            yield f"{table.name}.parquet", table_files.as_parquet(table)
    images, playbacks = {}, document.playbacks()
    for chart, image in zip(document.charts, drawn, strict=True):
        images[chart.name] = image
        yield f"{chart.name}.png", image
    if playbacks:
        yield playback.FILE, playback.as_file(playbacks)
        images.pop(win_chart.NAME, None)
    yield "report.html", page.as_page(document, images, playbacks).encode()


def _png(chart: Chart) -> bytes:
    from sim.report import figures  # only in the process that draws, since it is slow to import

    return figures.png(figures.draw([chart]))
