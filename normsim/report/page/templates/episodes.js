const episodes = JSON.parse(document.getElementById("episodes").textContent);

// Strings are appended as text nodes, so nothing in an episode can become markup.
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// Each mark is a tone, which the page colours, and its words.
const marks = (list) => make("div", "marks", ...list.map(([tone, text]) => make("span", `mark ${tone}`, text)));

// A `Line` of normsim.report.transcript.
function lineOf([speaker, text, part, facts, notes], truth) {
  const known = truth ? [marks(facts), ...notes.map((note) => make("p", "advice", note))] : [];
  return make("div", `line ${part}`, ...(speaker ? [make("b", "", speaker), " "] : []), text, ...known);
}

// A transcript, and beside it what is known about it.
const stage = (lines, about) =>
  make("div", "stage", make("div", "dialogue", ...lines), make("aside", "world", ...about));

/**
 * Runs the viewer's controls, and keeps them in step with the address.
 *
 * draw(episode, {step, truth, go, pane}) returns the elements that show an episode. `step` is an
 * index into its steps, and go(index) moves to another. `pane` is 1 for the episode set beside.
 * `hasTruth` adds the switch "Show the truth".
 * `steps` is for an episode that is shown a part at a time: {name, of(episode), slider}. `of` gives
 * the parts' numbers. A slider starts at the last part, and a list at the first.
 */
function startViewer({ draw, hasTruth = false, steps = null }) {
  const byId = (id) => document.getElementById(id);
  const cells = [...new Set(episodes.map(({ cell }) => cell))];
  const inCell = (name) => episodes.filter(({ cell }) => cell === name);
  const stepper = byId(steps?.slider ? "slider" : "step");
  let shown;

  const nearest = (numbers, wanted) =>
    numbers.reduce((best, number) => (Math.abs(number - wanted) < Math.abs(best - wanted) ? number : best));

  // What the page holds that is nearest to what was asked for, and what it had to put in its place.
  function find(asked) {
    const missing = [];
    const pick = (options, fits, what) => {
      const found = options.find(fits);
      if (found === undefined) missing.push(what);
      return found ?? options[0];
    };
    const cell = pick(cells, (name) => name === (asked.cell ?? name), `the cell ${asked.cell}`);
    const onSeed = ({ seed }) => seed === (asked.seed ?? seed);
    const episode =
      inCell(cell).find((one) => onSeed(one) && one.participant === asked.participant) ??
      pick(inCell(cell), onSeed, `seed ${asked.seed} of this cell`);
    const beside = pick(["", ...cells], (name) => name === (asked.beside ?? ""), `the cell ${asked.beside}`);
    const numbers = steps?.of(episode) ?? [];
    const wanted = asked[steps?.name] ?? numbers.at(steps?.slider ? -1 : 0);
    const number = steps && nearest(numbers, Number(wanted));
    if (steps && number !== Number(wanted)) missing.push(`${steps.name} ${wanted} of this episode`);
    return { episode, beside, numbers, number, truth: hasTruth && asked.truth === "1", missing };
  }

  function asAsked({ episode: { cell, seed, participant }, beside, number, truth }) {
    const asked = { cell, seed, participant, beside, truth: truth ? "1" : "" };
    if (steps) asked[steps.name] = String(number);
    return Object.fromEntries(Object.entries(asked).filter(([, value]) => value));
  }

  function drawPane(pane, cell, episode) {
    const heading = [make("h3", "", cell, " ", make("span", "note", episode?.name ?? ""))];
    if (!episode) {
      return make("div", "pane", ...heading, make("p", "", `This page does not hold its seed ${shown.episode.seed}.`));
    }
    const numbers = steps?.of(episode);
    const step = steps && numbers.indexOf(nearest(numbers, shown.number));
    if (steps && numbers[step] !== shown.number) {
      heading.push(make("p", "notice", `This is ${steps.name} ${numbers[step]}, the nearest that it has.`));
    }
    const go = (index) => change({ [steps.name]: numbers[index] });
    return make("div", "pane", ...heading, ...draw(episode, { step, truth: shown.truth, go, pane }));
  }

  function fill(select, texts, chosen) {
    select.replaceChildren(...texts.map((text) => new Option(text)));
    select.selectedIndex = chosen;
  }

  function show(asked) {
    shown = find(asked);
    const { episode, beside, numbers, number, truth, missing } = shown;
    const own = inCell(episode.cell);
    byId("cell").selectedIndex = cells.indexOf(episode.cell);
    byId("beside").selectedIndex = cells.indexOf(beside) + 1;
    fill(byId("episode"), own.map(({ name }) => name), own.indexOf(episode));
    byId("truth").checked = truth;
    if (steps) {
      const index = numbers.indexOf(number);
      if (steps.slider) Object.assign(stepper, { max: numbers.length - 1, value: index });
      else fill(stepper, numbers, index);
      byId("step-name").textContent = steps.slider ? `${steps.name} ${number}` : steps.name;
      byId("previous").disabled = index === 0;
      byId("next").disabled = index === numbers.length - 1;
    }
    byId("missing").textContent = missing.length
      ? `This page does not hold ${missing.join(", or ")}, so it shows what the controls say.`
      : "";
    const panes = [drawPane(0, episode.cell, episode)];
    if (beside) panes.push(drawPane(1, beside, inCell(beside).find(({ seed }) => seed === episode.seed)));
    byId("panes").replaceChildren(...panes);
  }

  // The same lines with or without the truth: the one being read stays where it is on the screen.
  function keepingPlace(redraw) {
    const lines = () => [...byId("panes").querySelectorAll(".line:not(.hidden-truth)")];
    const top = (line) => line.getBoundingClientRect().top;
    const edge = Math.max(0, document.querySelector(".controls").getBoundingClientRect().bottom);
    const index = top(byId("panes")) < edge ? lines().findIndex((line) => top(line) >= edge) : -1;
    const before = index < 0 ? null : top(lines()[index]);
    redraw();
    if (lines()[index]) scrollBy(0, top(lines()[index]) - before);
  }

  function change(changes) {
    show({ ...asAsked(shown), ...changes });
    address.go("transcripts", new URLSearchParams(asAsked(shown)));
  }

  // A new part is read from its start.
  function turnTo(index) {
    change({ [steps.name]: shown.numbers[index] });
    if (byId("viewer").getBoundingClientRect().top < 0) byId("viewer").scrollIntoView();
  }

  fill(byId("cell"), cells, 0);
  fill(byId("beside"), ["nothing", ...cells], 0);
  byId("cell").onchange = ({ target }) => change({ cell: cells[target.selectedIndex] });
  byId("beside").onchange = ({ target }) => keepingPlace(() => change({ beside: cells[target.selectedIndex - 1] }));
  byId("episode").onchange = ({ target }) => {
    const { seed, participant } = inCell(shown.episode.cell)[target.selectedIndex];
    change({ seed, participant });
  };
  byId("truth").onchange = ({ target }) => keepingPlace(() => change({ truth: target.checked ? "1" : "" }));
  byId("step").onchange = ({ target }) => turnTo(target.selectedIndex);
  // Dragging draws each step, and only the last goes into the address.
  byId("slider").oninput = ({ target }) => show({ ...asAsked(shown), [steps.name]: shown.numbers[target.value] });
  byId("slider").onchange = () => change({});
  byId("previous").onclick = () => turnTo(shown.numbers.indexOf(shown.number) - 1);
  byId("next").onclick = () => turnTo(shown.numbers.indexOf(shown.number) + 1);

  byId("beside").parentElement.hidden = cells.length < 2;
  byId("truth").parentElement.hidden = !hasTruth;
  byId("steps").hidden = !steps;
  stepper.hidden = false;
  byId("viewer").hidden = false;
  address.listeners.push(() => show(Object.fromEntries(address.read().params)));
}
