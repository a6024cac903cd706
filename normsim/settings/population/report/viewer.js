function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function network(episode, frame) {
  const { places, nodes, committed, outlooks } = episode;
  const r = Math.min(0.06, 0.018 + 0.9 / places.length);
  const ties = episode.ties.map(([a, b]) =>
    shape("line", { x1: places[a][0], y1: -places[a][1], x2: places[b][0], y2: -places[b][1] }));
  const members = places.map(([x, y], node) => {
    const [name, fill] = outlooks[frame.outlooks[node]];
    const [tag, outline] = committed.includes(node)
      ? ["rect", { x: x - r, y: -y - r, width: 2 * r, height: 2 * r }]
      : ["circle", { cx: x, cy: -y, r }];
    return shape(tag, { ...outline, fill, class: "node" }, shape("title", {}, `${nodes[node]}: ${name}`));
  });
  const label = "The network, coloured by belief";
  const canvas = { class: "network", viewBox: "-1.1 -1.1 2.2 2.2", role: "img", "aria-label": label };
  return shape("svg", canvas, ...ties, ...members);
}

function key({ outlooks, committed }) {
  const items = outlooks.map(([name, colour]) => {
    const dot = make("span", "");
    dot.style.background = colour;
    return make("li", "", dot, name);
  });
  return make("ul", "key", ...items, ...(committed.length ? [make("li", "", "Squares are committed.")] : []));
}

function behaviours(episode, frame) {
  const row = (tag, texts) =>
    make("tr", "", ...texts.map((text, column) => make(tag, column > 1 ? "number" : "", text)));
  const head = row("th", ["behaviour", "at the founding", "required by", "forbidden by"]);
  const rows = episode.behaviours.map((texts, index) => row("td", [...texts, ...frame.shares[index]]));
  return make("div", "scroll",
    make("table", "behaviours", make("thead", "", head), make("tbody", "", ...rows)),
    make("p", "note", `Shares of all the uncommitted residents in round ${frame.round}.`));
}

// Made once an episode, so that a probation stays open while the round changes.
const probationsOf = new Map();
function probations(episode, pane) {
  const id = `${pane} ${episode.name} ${episode.cell}`;
  if (!probationsOf.has(id)) {
    const heading = episode.probations.length ? [make("h4", "", "Newcomers' probations")] : [];
    probationsOf.set(id, make("div", "probations", ...heading, ...episode.probations.map(({ title, lines }) =>
      make("details", "", make("summary", "", title), ...lines.map((line) => lineOf(line, true))))));
  }
  return probationsOf.get(id);
}

startViewer({
  steps: { name: "round", of: (episode) => episode.frames.map(({ round }) => round), slider: true },
  draw(episode, { step, pane }) {
    const frame = episode.frames[step];
    const picture = make("div", "", network(episode, frame), key(episode), make("p", "note", episode.extent));
    return [
      make("p", "", episode.outline),
      make("div", "census", picture, behaviours(episode, frame)),
      probations(episode, pane),
    ];
  },
});
