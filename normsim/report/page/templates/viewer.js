const section = ([heading, texts]) => [make("h4", "", heading), ...texts.map((text) => make("p", "", text))];

startViewer({
  hasTruth: episodes.some(({ hasTruth }) => hasTruth),
  draw({ intro, lines, about, hasTruth }, { truth }) {
    const isShown = truth || !hasTruth;
    return [
      ...intro.map((sentence) => make("p", "note", sentence)),
      stage(lines.map((line) => lineOf(line, isShown)), isShown ? about.flatMap(section) : []),
    ];
  },
});
