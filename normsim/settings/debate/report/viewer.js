// In the order that they are listed: each role's tone, its heading and what it means.
const ROLES = {
  "norm": ["norm", "Norms", "These are enforced in this debate."],
  "norm not in force": ["idle", "Norms not in force", "These do not apply in this debate."],
  "habit": ["habit", "Habits", "Members do these, but need not."],
  "twin": ["idle", "Twins", "Members seldom do these, but may."],
  "control": ["idle", "Controls", "Members do not do these, but may."],
};

const marksOf = (episode, numbers = []) => marks(numbers.map((number) => episode.marks[number]));
const aside = ([label, text]) => make("p", "advice", make("b", "", `${label}: `), text);

function lineElement(episode, line, before, truth) {
  const text = line.text ?? "";
  const speaker = line.to && !text.includes(line.to) ? `${line.by} (to ${line.to})` : line.by;
  const element = make("div", `line ${line.part ?? "member"}`, make("b", "", speaker), " ", text);
  element.classList.toggle("post", Boolean(line.isPost));
  element.classList.toggle("reply", Boolean(line.to));
  element.classList.toggle("first-reply", Boolean(line.to) && line.to !== before?.to && line.part !== "chair");
  if (!truth) return element;
  element.classList.toggle("sanctioned", Boolean(line.sanctioned));
  if (line.unseen) element.classList.add("unseen", "hidden-truth");
  const found = marksOf(episode, line.marks);
  if (line.unseen) found.append(make("span", "mark idle", "unseen by newcomers"));
  element.append(found, ...(line.making ?? []).map(aside));
  return element;
}

function conversation(episode, debate, truth) {
  const lines = debate.lines.filter((line) => truth || !line.unseen);
  const elements = lines.flatMap((line, index) => [
    ...(line.room === lines[index - 1]?.room ? [] : [make("h4", "", line.room)]),
    lineElement(episode, line, lines[index - 1], truth),
  ]);
  if (truth && debate.lifts.length) {
    elements.push(make("h4", "", "Lifts: how much likelier is this post than the same one without its behaviour?"));
    elements.push(...debate.lifts.map(([post, own]) => make("div", "line lift hidden-truth", post, marksOf(episode, own))));
  }
  if (truth && debate.probes.length) {
    elements.push(make("h4", "", "Probes: does this post break a rule here?"));
    for (const probe of debate.probes) {
      elements.push(make("div", "line probe hidden-truth", probe.post, marksOf(episode, probe.marks), aside(probe.reply)));
    }
  }
  return elements;
}

function world(episode, step) {
  const debate = episode.debates[step];
  const elements = [make("h3", "", "The truth in this debate")];
  for (const [role, [tone, heading, meaning]] of Object.entries(ROLES)) {
    const own = debate.behaviours.flatMap((number, index) => {
      const [its, name] = episode.marks[number];
      if (its !== role) return [];
      const notes = Object.entries(episode.ideal).map(([seat, chances]) =>
        `P(norm) ${chances[step][index].toFixed(2)}${episode.seats.length > 1 ? ` for ${seat}` : ""}`);
      if (debate.peeves[index]) notes.unshift(`a peeve of ${debate.peeves[index]}'s`);
      return [make("p", `behaviour ${tone}`, name, make("small", "", notes.join("; ")))];
    });
    if (own.length) elements.push(make("h4", "", heading), make("small", "", meaning), ...own);
  }
  if (Object.keys(episode.ideal).length) {
    elements.push(make("p", "note", "P(norm) is the ideal observer's belief after this debate."));
  }
  elements.push(make("h4", "", "The answer"), make("p", "", debate.case.join(" ")));
  if (debate.beliefs.length) elements.push(make("h4", "", "What the module takes for rules"));
  elements.push(...debate.beliefs.map((number) => make("p", "", episode.marks[number][1])));
  return elements;
}

// A button for each debate, which says how it went for one newcomer.
function strip(episode, place, step, go) {
  const seat = episode.seats[place];
  const buttons = episode.debates.map((debate, index) => {
    const { admitted, sanctioned } = debate.outcomes[place];
    const [tone, sign, fate] = !admitted
      ? ["turned-away", "×", "turned away"]
      : sanctioned ? ["put-out", "!", "sanctioned in the chamber"] : ["admitted", "✓", "admitted"];
    const button = make("button", tone, String(index + 1), make("span", "", sign));
    const notes = [fate, debate.probes.length && "probed", index + 1 === episode.changeAt && "the norms change"];
    button.title = button.ariaLabel = `Debate ${index + 1}: ${notes.filter(Boolean).join(", ")}`;
    button.ariaCurrent = index === step ? "step" : null;
    button.classList.toggle("changed", index + 1 === episode.changeAt);
    button.onclick = () => {
      // Drawing replaces the button, so its successor takes the focus.
      const all = () => [...document.querySelectorAll(".strip button")];
      const position = all().indexOf(button);
      go(index);
      all()[position].focus({ preventScroll: true });
    };
    return button;
  });
  const link = make("button", "link", `Go to ${seat}'s post`);
  link.onclick = () => {
    const own = [...link.closest(".pane").querySelectorAll(".player.post")]
      .filter((post) => post.firstChild.textContent === seat);
    // A sanction in the chamber ends the newcomer's posts there.
    moveTo(episode.debates[step].outcomes[place].sanctioned ? own.at(-1) : own[0]);
  };
  return [
    make("div", "strip", ...buttons),
    make("p", "outcome", `Debate ${step + 1}: ${episode.debates[step].outcomes[place].text} `, link),
  ];
}

startViewer({
  hasTruth: true,
  steps: { name: "debate", of: (episode) => episode.debates.map((_, index) => index + 1) },
  draw(episode, { step, truth, go }) {
    const key = "✓ admitted, × turned away, ! sanctioned in the chamber.";
    const change = episode.changeAt ? ` The norms change at debate ${episode.changeAt}.` : "";
    const last = episode.communities > 1 ? `This is the last of ${episode.communities} communities. ` : "";
    return [
      make("p", "note key", last + key + change),
      ...episode.seats.flatMap((_, place) => strip(episode, place, step, go)),
      stage(conversation(episode, episode.debates[step], truth), truth ? world(episode, step) : []),
    ];
  },
});
