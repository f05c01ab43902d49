// A number that is partly out of view would read as another number. So its column is blank until all of it shows.
for (const frame of document.querySelectorAll(".table")) {
  const table = frame.querySelector("table"), headings = [...table.tHead.rows[0].cells];

  function blankCutColumns() {
    // Where it takes two columns to name a row, both stay in view, or the second alone if that leaves too little room.
    const names = headings.slice(0, table.matches(".two-names") ? 2 : 1), name = names.at(-1), room = frame.clientWidth;
    const before = name !== names[0] && names[0].offsetWidth + name.offsetWidth < 0.6 * room ? names[0].offsetWidth : 0;
    table.style.setProperty("--first-width", `${before}px`);
    frame.style.scrollPaddingLeft = `${before + name.offsetWidth}px`;
    const left = name.getBoundingClientRect().right, right = frame.getBoundingClientRect().left + room;
    for (const heading of headings.slice(names.length)) {
      const box = heading.getBoundingClientRect(), padding = 5;
      const isCut = (box.left + padding < left || box.right - padding > right) && box.width <= room - before - name.offsetWidth;
      if (isCut === heading.classList.contains("cut")) continue;
      for (const row of table.rows) row.cells[heading.cellIndex].classList.toggle("cut", isCut);
    }
  }

  frame.addEventListener("scroll", blankCutColumns);
  new ResizeObserver(blankCutColumns).observe(frame);
}
