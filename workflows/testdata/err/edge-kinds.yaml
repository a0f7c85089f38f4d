steps:
  plain: {kind: reply, text: One}
  guarded: {kind: reply, text: Two, on_error: branch}
  unsure: {kind: reply, text: Three, on_error: skip}
  wait: {kind: ask, ask: confirm, question: "Go?"}
edges:
  - {from: start, to: plain, branch: go}
  - {from: plain, to: guarded}
  - {from: plain, to: end}
  - {from: plain, to: end, branch: yes}
  - {from: plain, to: end, kind: error}
  - {from: guarded, to: unsure}
  - {from: unsure, to: wait, kind: next}
  - {from: unsure, to: end, kind: error}
  - {from: wait, to: end, kind: error}
