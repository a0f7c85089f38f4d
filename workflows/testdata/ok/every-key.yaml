description: Every key of every kind
entry: sort
follow_ups: mention
route_every_turn: true
access: {roles: [oncall], members: [Ana@Example.com], channels: [C024BE91L, 197038439483310086]}
limits: {max_steps: 20, max_model_calls: 4, max_handoffs_per_turn: 5}
vars:
  day: {type: string, default: 2026-01-31, description: A date stays text}
  tags: {type: list}
steps:
  sort:
    kind: router
    title: Sort
    input: "{{ input.message | trim }}"
    model: large
    min_confidence: 0.5
    on_error: branch
    branches: [{name: yes, description: Agreement}, {name: no, description: Anything else}]
  extract:
    kind: llm
    system: Be brief.
    prompt: "{{ sort.reason }}"
    on_error: continue
    output_fields:
      - {name: mood, type: string, options: [good, bad], description: The mood}
      - {name: tags, type: array, items: string, required: false}
  store: {kind: set, values: {tags: "{{ extract.tags }}"}}
  rate:
    kind: ask
    ask: scale
    preface: "{{ store.tags | join(', ') }}"
    question: How was it?
    scale: {min: 0, max: 10, min_label: Poor, max_label: Great}
    progress: {current: 1, total: "{{ vars.tags | length + 1 }}"}
  test:
    kind: condition
    branches:
      - name: low
        when: {any: [{left: "{{ rate.value }}", op: lt, right: 3}, {left: "{{ vars.day }}", op: regex, right: '^\d{4}'}]}
  review:
    kind: approval
    message: "{{ steps['rate'].answer }} from {{ run.user.email }}"
    edit: ""
    approvers: {roles: admin, members: [bo@example.com]}
    expires_in: 1d12h
    allow_self: yes
edges:
  - {from: start, to: sort}
  - {from: sort, to: extract, branch: yes}
  - {from: sort, to: rate, kind: branch, branch: no}
  - {from: sort, to: end, kind: error}
  - {from: extract, to: store}
  - {from: store, to: rate}
  - {from: rate, to: test}
  - {from: test, to: review, branch: low}
  - {from: test, to: end, branch: else}
  - {from: review, to: end, branch: approved}
  - {from: review, to: end, branch: rejected}
  - {from: review, to: end, branch: timed_out}
