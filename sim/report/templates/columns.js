// A number that is partly out of view would read as another number. So its column is blank until all of it shows.
for (const frame of document.querySelectorAll(".table")) {
  const table = frame.querySelector("table"), headings = [...table.tHead.rows[0].cells];

  function blankCutColumns() {
    const [first, second] = headings, room = frame.clientWidth;
    const keepsTwo = table.matches(".two-names") && first.offsetWidth + second.offsetWidth < 0.6 * room;
    table.classList.toggle("keeps-two", keepsTwo);
    table.style.setProperty("--first-width", `${first.getBoundingClientRect().width}px`);
    const left = (keepsTwo ? second : first).getBoundingClientRect().right, start = frame.getBoundingClientRect().left, right = start + room;
    frame.style.scrollPaddingLeft = `${left - start}px`;
    for (const heading of headings.slice(keepsTwo ? 2 : 1)) {
      const box = heading.getBoundingClientRect(), padding = 5;
      const isCut = (box.left + padding < left || box.right - padding > right) && box.width < right - left;
      if (isCut === heading.classList.contains("cut")) continue;
      for (const row of table.rows) row.cells[heading.cellIndex].classList.toggle("cut", isCut);
    }
  }

  frame.addEventListener("scroll", blankCutColumns);
  new ResizeObserver(blankCutColumns).observe(frame);
}
