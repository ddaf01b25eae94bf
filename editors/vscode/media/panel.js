// Shows the `Contents` that src/panel.ts sends.

const figure = document.querySelector("figure");

window.addEventListener("message", ({ data: { heading, remark, drawing, image } }) => {
  document.querySelector("h2").textContent = heading;
  document.querySelector("p").textContent = remark;
  figure.classList.toggle("stale", drawing === undefined && image === undefined);
  if (drawing !== undefined) {
    figure.innerHTML = drawing;
  } else if (image !== undefined) {
    figure.replaceChildren(Object.assign(new Image(), { src: image, alt: "The robot's paths" }));
  }
});

// A picture is made to fit the panel; a click shows it at its own size.
figure.addEventListener("click", () => figure.classList.toggle("zoomed"));

acquireVsCodeApi().postMessage("loaded");
