// Shows the data that report.rs has put in the page. Names are only ever set as text; the
// pictures come escaped.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const inForce = (changes, step) => changes.findLast((change) => change.step <= step);
const lastStep = (episode) => episode.points.length / 2 - 1;

let spec, episode, trail, robot, player;

function draw(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return byId("map").firstElementChild.appendChild(element);
}

// On a grid, a step of more than a cell has wrapped round an edge, and is not drawn.
function pathUpTo(last) {
  let path = "";
  for (let i = 0; i <= 2 * last; i += 2) {
    const [x, y] = [episode.points[i], episode.points[i + 1]];
    const length = i && Math.hypot(x - episode.points[i - 2], y - episode.points[i - 1]);
    path += `${i === 0 || (report.cell && length > 1.5 * report.cell) ? "M" : "L"}${x} ${y}`;
  }
  return path;
}

function cubeInWords(cube) {
  return Object.entries(cube).map(([label, holds]) => (holds ? label : `!${label}`)).join(" & ") || "true";
}

// What else a subgoal says, a line each.
function notes(subgoal) {
  const lines = {
    For: subgoal.for.join("; "),
    Forbidden: subgoal.forbidden.map(cubeInWords).join(" | "),
    Then: subgoal.stay && subgoal.mode === "reach" ? "stay there" : "",
    Ahead: subgoal.ahead.map((goal) => cubeInWords(goal.reach)).join(", "),
    Late: subgoal.late.join("; "),
    Broken: subgoal.broken.join("; "),
    Reason: subgoal.reason,
  };
  return Object.entries(lines).filter(([, text]) => text).map(([name, text]) => `${name}: ${text}`).join("\n");
}

function showStep(step) {
  const stage = inForce(episode.stages, step);
  byId("time").value = step;
  byId("automaton").classList.toggle("broken", episode.violated !== null && step >= episode.violated);
  byId("step").textContent = `step ${step} of ${lastStep(episode)}`;
  byId("subgoal").textContent = stage.words;
  byId("notes").textContent = notes(stage.subgoal);
  byId("labels").textContent = stage.labels.join(", ") || "none";
  trail.setAttribute("d", pathUpTo(step));
  robot.setAttribute("cx", episode.points[2 * step]);
  robot.setAttribute("cy", episode.points[2 * step + 1]);
  for (const region of byId("map").querySelectorAll("[data-label]")) {
    region.classList.toggle("reach", stage.reach.includes(region.dataset.label));
    region.classList.toggle("avoid", stage.avoid.includes(region.dataset.label));
  }
  // A state is drawn as a shape, and then its number.
  for (const number of byId("automaton").querySelectorAll("rect + text")) {
    const isLit = inForce(episode.states, step).states.includes(Number(number.textContent));
    number.previousElementSibling.classList.toggle("lit", isLit);
  }
  const [frame, lit] = [byId("automaton"), document.querySelector(".lit")?.getBoundingClientRect()];
  const view = frame.getBoundingClientRect();
  if (lit && (lit.top < view.top || lit.bottom > view.bottom || lit.left < view.left || lit.right > view.right)) {
    frame.scrollBy(lit.left - view.left - view.width / 2, lit.top - view.top - view.height / 2);
  }
}

function pause() {
  player = clearInterval(player);
  byId("play").textContent = "Play";
}

function play() {
  if (byId("time").valueAsNumber === lastStep(episode)) showStep(0);
  byId("play").textContent = "Pause";
  player = setInterval(() => {
    const step = byId("time").valueAsNumber;
    if (step < lastStep(episode)) showStep(step + 1);
    else pause();
  }, report.cell ? 300 : 20);
}

function showEpisode(index) {
  pause();
  episode = spec.episodes[index];
  byId("map").innerHTML = spec.floors[episode.floor];
  byId("why").textContent = episode.why ?? "";
  byId("time").max = lastStep(episode);
  draw("path", { d: pathUpTo(lastStep(episode)), fill: "none", stroke: "#9aa5b1" });
  trail = draw("path", { fill: "none", stroke: "#0967d2", "stroke-width": 2 });
  robot = draw("circle", { r: 5, fill: "#f9703e", stroke: "#1f2933" });
  showStep(lastStep(episode));
}

function showSpec(index) {
  spec = report.specs[index];
  document.querySelectorAll("tbody tr").forEach((row, i) => row.classList.toggle("chosen", i === index));
  byId("formula").textContent = spec.formula.join("\n");
  byId("automaton").innerHTML = spec.automaton ?? "The automaton is too large to draw.";
  const unlisted = spec.count - spec.episodes.length;
  byId("rest").textContent = unlisted > 0 ? `and ${unlisted} more` : "";
  byId("episodes").replaceChildren(
    ...spec.episodes.map((listed) => {
      const option = new Option(`${listed.number}: ${listed.outcome} at step ${listed.violated ?? lastStep(listed)}`);
      option.className = listed.outcome;
      return option;
    }),
  );
  byId("episodes").selectedIndex = 0;
  showEpisode(0);
}

document.querySelector("h1").textContent = `${report.world}, seed ${report.seed}`;
report.specs.forEach(({ name, success, interval, summary }, index) => {
  const row = document.querySelector("tbody").insertRow();
  const button = row.insertCell().appendChild(document.createElement("button"));
  button.textContent = name;
  row.onclick = () => showSpec(index);
  for (const text of [percent(success), interval.map(percent).join(" to "), summary]) {
    row.insertCell().textContent = text;
  }
});
byId("episodes").onchange = () => showEpisode(byId("episodes").selectedIndex);
byId("time").oninput = () => showStep(byId("time").valueAsNumber);
byId("play").onclick = () => (player ? pause() : play());
showSpec(Math.max(0, report.specs.findIndex(({ success }) => success < 1)));
