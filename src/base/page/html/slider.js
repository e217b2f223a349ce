"use strict";
// Without this script, each stop is a line that unfolds.
{
  const slider = document.getElementById("slider");
  const input = slider.querySelector("input");
  const stops = [...slider.querySelectorAll("details")];
  const pictures = [...slider.previousElementSibling.querySelectorAll("svg")];
  const show = () => {
    const chosen = input.valueAsNumber;
    stops.forEach((stop, index) => {
      stop.hidden = index !== chosen;
      stop.open = true;
      stop.firstElementChild.tabIndex = -1;
    });
    input.setAttribute("aria-valuetext", stops[chosen].firstElementChild.textContent);
    for (const picture of pictures) {
      picture.querySelectorAll(".stop").forEach((mark, index) => {
        mark.setAttribute("visibility", index === chosen ? "visible" : "hidden");
      });
    }
  };
  slider.classList.add("live");
  input.parentElement.hidden = false;
  input.addEventListener("input", show);
  show();
}
