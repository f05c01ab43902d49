// The replay viewer: one step's picture at a time, with its lines of the log marked.
function drawn(shape) {
  const isLabel = "text" in shape;
  const element = document.createElementNS("http://www.w3.org/2000/svg", isLabel ? "text" : "polygon");
  // A label is set large and scaled down, since browsers lay out tiny type badly.
  const attributes = isLabel
    ? { transform: `translate(${shape.centre}) scale(${shape.height / 20})`, "font-size": 16, fill: shape.colour }
    : { points: shape.corners.join(" "), fill: shape.fill ?? "none", stroke: shape.outline ?? "none" };
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = shape.text ?? "";
  return element;
}

for (const viewer of document.querySelectorAll(".viewer")) {
  const find = (selector) => viewer.querySelector(selector);
  const { shapes, steps, turns } = JSON.parse(find("script").textContent);
  const slider = find("input"), log = find(".log"), play = find("[name=play]"), zoom = find("[name=zoom]");
  const last = steps.length - 1;
  let step = 0, timer = null;

  function show(wanted) {
    slider.value = step = Math.max(0, Math.min(wanted, last));
    find("svg").replaceChildren(...steps[step].map((place) => drawn(shapes[place])));
    find("output").value = `${turns[step] ? `Turn ${turns[step]}` : "The start"}${step === last ? ", the end" : ""}`;
    for (const line of log.children) {
      line.className = line.dataset.step > step ? "to-come" : line.dataset.step == step ? "now" : "";
    }
    const current = log.querySelector(".now, .to-come");
    if (current) log.scrollTop = current.offsetTop - log.clientHeight / 4;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  function start() {
    if (step === last) show(0);
    play.textContent = "Pause";
    const milliseconds = Math.max(250, Math.min(1200, 45000 / steps.length));
    timer = setInterval(() => (step < last ? show(step + 1) : pause()), milliseconds);
  }

  function goTo(wanted) {
    pause();
    show(wanted);
  }

  const moves = {
    "turn-back": () => turns.indexOf(turns[step]) - 1,
    back: () => step - 1,
    next: () => step + 1,
    "next-turn": () => turns.lastIndexOf(turns[Math.min(step + 1, last)]),
  };
  for (const [name, move] of Object.entries(moves)) find(`[name=${name}]`).addEventListener("click", () => goTo(move()));
  play.addEventListener("click", () => (timer ? pause() : start()));
  zoom.addEventListener("click", () => {
    const frame = find(".window"), height = frame.offsetHeight;
    const isZoomed = frame.classList.toggle("zoomed");
    zoom.setAttribute("aria-pressed", isZoomed);
    frame.style.height = isZoomed ? `${height}px` : "";
    frame.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, (frame.scrollHeight - frame.clientHeight) / 2);
  });
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  log.addEventListener("click", ({ target }) => target.dataset.step && goTo(Number(target.dataset.step)));
  show(0);
}
