// The chart of the chance to win follows the viewer's step. A tap on it, or on a turning point, goes to that step.
for (const chart of document.querySelectorAll(".win-chart")) {
  const viewer = chart.closest(".viewer"), plot = chart.querySelector(".plot"), wins = JSON.parse(chart.dataset.wins);
  const go = (step) => viewer.dispatchEvent(new CustomEvent("go", { detail: step }));
  viewer.addEventListener("step", ({ detail: step }) => {
    const [first, second] = wins[step], chances = [first, second, Math.max(1 - first - second, 0)];
    chart.querySelectorAll("b").forEach((figure, place) => (figure.textContent = `${Math.round(100 * chances[place])}%`));
    chart.querySelector(".cursor").style.left = `${(100 * (step + 0.5)) / wins.length}%`;
  });
  plot.addEventListener("click", ({ clientX, target }) => {
    const { x, width } = plot.getBoundingClientRect();
    go(Number(target.dataset.step ?? Math.min(Math.floor(((clientX - x) / width) * wins.length), wins.length - 1)));
  });
  for (const point of viewer.querySelectorAll("[data-go]")) point.addEventListener("click", () => go(Number(point.dataset.go)));
}
