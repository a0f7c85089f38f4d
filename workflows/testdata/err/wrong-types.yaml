description: {a: b}
vars: [count]
limits: 5
follow_ups: always
steps:
  draft:
    kind: llm
    prompt: "{{ vars.count }}"
    reply: maybe
    history: many
    retry: 3
  review:
    kind: approval
    message:
    approvers: [admin]
edges:
  start: draft
