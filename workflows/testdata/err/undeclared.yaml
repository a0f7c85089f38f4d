access: {roles: [treasury]}
steps:
  sum: {kind: llm, model: gpt-4o, prompt: Hi, reply: true}
edges: [{from: start, to: sum}]
