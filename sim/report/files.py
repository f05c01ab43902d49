"""A document as the files of a result folder."""

from collections.abc import Iterator

from sim.report import figures, page, playback, table_files, win_chart
from sim.report.document import Document


def files_of(document: Document) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, the tables first."""
    for table in document.tables:
        yield f"{table.name}.csv", table_files.as_csv(table)
        if table.stored_as_parquet:
            yield f"{table.name}.parquet", table_files.as_parquet(table)
    images = {}
    for chart in document.charts:
        images[chart.name] = figures.png(figures.draw([chart]))
        yield f"{chart.name}.png", images[chart.name]
    if playbacks := document.playbacks():
        yield playback.FILE, playback.as_file(playbacks)
        images.pop(win_chart.NAME, None)
    yield "report.html", page.as_page(document, images, playbacks).encode()
