// The replay viewer: one step at a time, with its lines of the log in view.
// Other scripts can follow it by its "step" events, and steer it with a "go" event. Each has a step's number as its detail.
for (const viewer of document.querySelectorAll(".viewer")) {
  const find = (selector) => viewer.querySelector(selector);
  const playback = JSON.parse(find("script").textContent), { steps } = playback;
  const svg = find(".window"), slider = find("input"), log = find(".log"), play = find("[name=play]"), zoom = find("[name=zoom]");
  const turns = steps.map((step) => step.turn), last = steps.length - 1;
  let index = 0, timer = null, camera = null;
  const isZoomed = () => zoom.ariaPressed === "true";

  function draw(focus) {
    const step = steps[index], actors = step.actors.map((layer) => playback.layers[layer]), before = camera;
    if (isZoomed() && actors.length) focus ??= boxOf(actors);
    const stays = isZoomed() && !focus && playback.layers[0].kind === "picture" && camera;
    camera = stays || cameraOn(svg, playback, focus, camera);
    svg.classList.toggle("moving", Boolean(before) && `${before.shift},${before.scale}` !== `${camera.shift},${camera.scale}`);
    drawField(svg, playback, step, camera);
  }

  function writeKey([sides, note, hands]) {
    const part = (name, ...children) => {
      const element = document.createElement(name);
      element.append(...children);
      return element;
    };
    const cards = (side) => (hands[side] ?? []).flatMap((card) => [" ", part("span", card)]);
    find(".key").replaceChildren(...sides.map((words, side) => part("p", part("strong", words), ...cards(side))));
    find(".key").classList.toggle("hands", hands.length > 0);
    find(".note").textContent = note;
  }

  function markLines() {
    for (const line of log.children) {
      line.className = line.dataset.step > index ? "to-come" : line.dataset.step == index ? "now" : "";
    }
    const lines = [...log.querySelectorAll("p.now")];
    if (!lines.length) return log.scrollTo(0, 0);
    const top = lines[0].offsetTop, height = lines.at(-1).offsetTop + lines.at(-1).offsetHeight - top;
    log.scrollTop = top - Math.max(0, (log.clientHeight - height) / 2);
  }

  function show(wanted) {
    slider.value = index = clamp(wanted, 0, last);
    const { number, turn, key } = steps[index];
    find("output").value = index ? `${turn ? `Turn ${turn}` : "Set-up"}, ${index === last ? "the end" : `step ${number}`}` : "The start";
    writeKey(playback.keys[key]);
    draw();
    markLines();
    viewer.dispatchEvent(new CustomEvent("step", { detail: number }));
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  function goTo(wanted) {
    pause();
    show(wanted);
    find(".stage").scrollIntoView({ block: "nearest" });
  }

  function start() {
    goTo(index === last ? 0 : index + 1);
    play.textContent = "Pause";
    timer = setInterval(() => (index < last ? show(index + 1) : pause()), 1300);
  }

  const moves = {
    "turn-back": () => turns.indexOf(turns[index]) - 1,
    back: () => index - 1,
    next: () => index + 1,
    "next-turn": () => turns.lastIndexOf(turns[Math.min(index + 1, last)]),
  };
  for (const [name, move] of Object.entries(moves)) find(`[name=${name}]`).addEventListener("click", () => goTo(move()));
  play.addEventListener("click", () => (timer ? pause() : start()));
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  log.addEventListener("click", ({ target }) => target.dataset.step && goTo(Number(target.dataset.step)));
  viewer.addEventListener("go", ({ detail }) => goTo(steps.findIndex((step) => step.number >= detail)));
  viewer.addEventListener("keydown", ({ key, target }) => {
    const move = { ArrowLeft: moves.back, ArrowRight: moves.next }[key];
    if (move && target !== slider) goTo(move());
  });
  zoom.addEventListener("click", () => {
    zoom.ariaPressed = !isZoomed();
    const [width, height] = playback.size;
    draw(isZoomed() && !steps[index].actors.length ? around([width / 2, height / 2], 0, 0) : undefined);
  });
  svg.addEventListener("click", ({ clientX, clientY }) => {
    const { x, y } = svg.getBoundingClientRect(), { shift, scale } = camera;
    zoom.ariaPressed = true;
    camera = null;
    draw(around([clientX - x, clientY - y].map((pixels, axis) => (pixels - shift[axis]) / scale), 0, 0));
  });

  viewer.classList.add("live");
  zoom.ariaPressed = svg.clientWidth < 600 && 0.8 * playback.text_height * roomIn(svg, playback).whole < 8;
  show(0);
  new ResizeObserver(() => {
    camera = null;
    if (svg.clientWidth) show(index);
  }).observe(svg);
}
