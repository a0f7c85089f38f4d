steps:
  day: {kind: ask, ask: text, question: Which day?}
