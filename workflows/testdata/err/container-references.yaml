steps:
  each:
    kind: for_each
    items: "{{ item }}"
    progress_label: "{{ first.text }}"
    steps:
      first: {kind: reply, text: "{{ second.text }} {{ each.count }} {{ iteration }}"}
      second: {kind: reply, text: "{{ itme }} {{ index.name }} {{ last.text }}"}
    edges:
      - {from: start, to: first}
      - {from: first, to: second}
  refine:
    kind: loop
    until: {left: "{{ draft.txt }} {{ refine.done }}", op: not_empty}
    steps:
      draft: {kind: llm, prompt: "{{ previous.text }} {{ previous.draft.score }}"}
  last:
    kind: reply
    text: |
      {{ first.text }} {{ draft.text }}
      {{ each.results.first }} {{ refine.last.draft.txt }}
edges:
  - {from: start, to: each}
  - {from: each, to: refine}
  - {from: refine, to: last}
