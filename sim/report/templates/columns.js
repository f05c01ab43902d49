// A number that is partly out of view would read as another number. So its column is blank until all of it shows.
for (const frame of document.querySelectorAll(".table")) {
  const table = frame.querySelector("table"), [first, ...headings] = table.tHead.rows[0].cells;

  function blankCutColumns() {
    const left = first.getBoundingClientRect().right, right = frame.getBoundingClientRect().left + frame.clientWidth;
    frame.style.scrollPaddingLeft = `${first.offsetWidth}px`;
    for (const heading of headings) {
      const box = heading.getBoundingClientRect(), padding = 5;
      const isCut = (box.left + padding < left || box.right - padding > right) && box.width < right - left;
      if (isCut === heading.classList.contains("cut")) continue;
      for (const row of table.rows) row.cells[heading.cellIndex].classList.toggle("cut", isCut);
    }
  }

  frame.addEventListener("scroll", blankCutColumns);
  new ResizeObserver(blankCutColumns).observe(frame);
}
