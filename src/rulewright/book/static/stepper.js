// Steps through a game. Its frames lie in the page, so this needs no network and no server.
for (const stepper of document.querySelectorAll(".rw-stepper")) {
  const { lines, frames } = JSON.parse(stepper.querySelector("script").textContent);
  const slider = stepper.querySelector("input");
  const last = frames.length - 1;
  const steps = { first: -last, back: -1, next: 1, last };
  const keys = { ArrowLeft: "back", ArrowRight: "next" };
  const keysWithin = { ...keys, Home: "first", End: "last" };

  const show = (wanted) => {
    const index = Math.max(0, Math.min(last, wanted));
    const text = (key) => frames[index][key].map((line) => lines[line]).join("\n");
    slider.value = index;
    stepper.querySelector("figure").innerHTML = text("svg");
    for (const field of stepper.querySelectorAll("[data-shows]")) field.textContent = text(field.dataset.shows);
  };
  const step = (name) => show(slider.valueAsNumber + steps[name]);

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const button of stepper.querySelectorAll("button")) button.addEventListener("click", () => step(button.name));
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = stepper.getBoundingClientRect();
    const isTyping = event.target !== slider && event.target.matches("input, textarea, select");
    const name = (stepper.contains(event.target) ? keysWithin : keys)[event.key];
    if (!name || isTyping || event.altKey || event.ctrlKey || event.metaKey || bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    step(name);
  });
  show(0);
  stepper.hidden = false;
}
