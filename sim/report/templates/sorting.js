// A click on a heading sorts by its column: numbers by their value, then words, and what is missing last.
for (const table of document.querySelectorAll("table")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const kindOf = (cell) => ("value" in cell.dataset ? 0 : ["", "-"].includes(cell.textContent) ? 2 : 1);
  const compare = (a, b) =>
    kindOf(a) ? a.textContent.localeCompare(b.textContent, "en", { numeric: true }) : a.dataset.value - b.dataset.value;

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const cells = [...body.rows].map((row) => row.cells[column]);
      cells.sort((a, b) => kindOf(a) - kindOf(b) || sign * compare(a, b));
      body.append(...cells.map((cell) => cell.parentNode));
    });
  });
}
