x-model: &model {kind: llm, model: large, retry: {max: 2, backoff_ms: 1_000}}
x-chat: &chat {reply: true, history: 4}
steps:
  outline:
    <<: *model
    x-note: &topic "{{ input.message }}"
    prompt: *topic
  essay:
    <<: [*model, *chat]
    model: utility
    prompt: "{{ outline.text }}"
edges:
  - {from: start, to: outline}
  - {from: outline, to: essay, kind: then}
  - {from: essay, to: end}
