steps:
  draft:
    kind: llm
    model: larg
    prompt: " "
    output_fields:
      - {name: mood, type: text}
      - {name: size, type: number, options: [1, 2]}
      - {name: size, type: string, items: string}
      - {name: tags}
  both: {kind: llm, prompt: Hi, reply: true, output_fields: [{name: a, type: string}]}
  sort:
    kind: router
    min_confidence: high
    branches:
      - {name: billing, description: Invoices, refunds}
      - {description: Anything else}
edges:
  - {from: start, to: draft}
  - {from: draft, to: both}
  - {from: both, to: sort}
  - {from: sort, to: end, branch: billing}
  - {from: sort, to: end, branch: other}
