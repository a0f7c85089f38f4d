steps:
  each:
    kind: for_each
    items: one, two
    concurrency: 0
    on_item_error: skip
    retry: {max: 1}
    steps:
      check: {kind: ask, ask: confirm, question: "Sure?"}
      tell: {kind: reply, text: Hi}
      lost: {kind: reply, text: Hi}
    edges:
      - {from: start, to: check}
      - {from: check, to: tell}
  leaky:
    kind: for_each
    items: [1]
    steps:
      out: {kind: reply, text: Hi}
    edges:
      - {from: start, to: out}
      - {from: out, to: hollow}
  hollow: {kind: loop, max_iterations: 0, steps: {}}
  deep:
    kind: for_each
    items: [1]
    steps: {b: {kind: for_each, items: [1], steps: {c: {kind: for_each, items: [1], steps: {d: {kind: for_each, items: [1], steps: {}}}}}}}
edges:
  - {from: start, to: each}
  - {from: each, to: leaky}
  - {from: leaky, to: hollow}
  - {from: hollow, to: deep}
  - {from: deep, to: tell}
