(down) => {
  // Reports a tap or a drag in the picture's own coordinates. A finger that moves scrolls the picture instead.
  const picture = down.target.closest("svg"), handle = down.target.closest("[data-unit]");
  if (!picture || down.button || !down.isPrimary) return;
  const fromScreen = picture.getScreenCTM().inverse(), listening = new AbortController();
  const point = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(fromScreen);
  const shift = (event) => [point(event).x - point(down).x, point(event).y - point(down).y];
  const isDrag = (event) => down.pointerType !== "touch" && Math.hypot(event.x - down.x, event.y - down.y) > 4;
  const on = (name, act) => addEventListener(name, act, { signal: listening.signal });
  const end = () => { listening.abort(); handle?.removeAttribute("transform"); };
  on("pointermove", (move) => isDrag(move) && handle?.setAttribute("transform", `translate(${shift(move)})`));
  on("pointercancel", end);
  on("pointerup", (up) => {
    end();
    emit({ unit: handle?.dataset.unit ?? null, at: [point(up).x, point(up).y], by: isDrag(up) ? shift(up) : null });
  });
}
