// Steps through a game. Its frames and captions lie in the page, so this needs no network and no server.
for (const [place, stepper] of document.querySelectorAll(".rw-stepper").entries()) {
  const { lines, frames, moves } = JSON.parse(stepper.querySelector("script").textContent);
  const captions = stepper.closest("section").querySelector(".rw-story").children;
  const part = (selector) => stepper.querySelector(selector);
  const slider = part("input");
  const last = frames.length - 1;
  const steps = { first: -last, back: -1, next: 1, last };
  const keys = { ArrowLeft: "back", ArrowRight: "next" };
  const keysWithin = { ...keys, Home: "first", End: "last" };
  // A page may hold several games.
  const fragment = place ? `#game-${place + 1}-move-` : "#move-";

  const show = (wanted) => {
    const index = Math.max(0, Math.min(last, wanted));
    const linesOf = (key) => frames[index][key].map((line) => lines[line]);
    const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
    slider.value = index;
    part("figure").innerHTML = linesOf("svg").join("\n");
    part(".rw-count").textContent = linesOf("count").join(" ");
    part(".rw-told").replaceChildren(...captions[moves[index]].cloneNode(true).children);
    part(".rw-sentences").replaceChildren(...linesOf("rules").map(paragraph));
  };

  // Replacing the address leaves the history as it is. Browsers limit how often, so a held key is waited out.
  let pending;
  const remember = () => history.replaceState(history.state, "", fragment + moves[slider.value]);
  const step = (name, isHeld = false) => {
    show(slider.valueAsNumber + steps[name]);
    clearTimeout(pending);
    if (isHeld) pending = setTimeout(remember, 200);
    else remember();
  };
  const followTheAddress = () => {
    const [, wanted] = location.hash.match(`^${fragment}(\\d+)$`) ?? [];
    if (!wanted) return;
    show(moves.findLastIndex((move) => move <= Number(wanted)));
    part(".rw-controls").scrollIntoView({ behavior: "instant" });
  };

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  slider.addEventListener("change", remember);
  for (const button of stepper.querySelectorAll("button")) button.addEventListener("click", () => step(button.name));
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = stepper.getBoundingClientRect();
    const isTyping = event.target !== slider && event.target.matches("input, textarea, select");
    const name = (stepper.contains(event.target) ? keysWithin : keys)[event.key];
    if (!name || isTyping || event.altKey || event.ctrlKey || event.metaKey || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    step(name, event.repeat);
  });
  addEventListener("hashchange", followTheAddress);
  show(0);
  stepper.hidden = false;
  followTheAddress();
}
