agents: [clerk, scout]
steps:
  pick: {kind: ask, ask: multi, question: "Which?", options: [Red, Green, Blue]}
edges:
  - {from: start, to: pick}
  - {from: pick, to: clerk}
  - {from: clerk, to: scout, kind: delegate}
