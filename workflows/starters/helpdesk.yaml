description: Answers questions from a sample staff handbook, and helps with IT trouble (needs a model)

agents: [helpdesk/front, helpdesk/it]

guardrails:
  input:
    - {pii: [card, iban], action: redact}

steps:
  sort:
    kind: router
    title: Reading your question
    branches:
      - name: handbook
        description: Asks about a rule or an entitlement, such as leave, expenses, travel or working from home
      - name: other
        description: Anything else, such as a problem with a device, an account or software

  lookup:
    kind: retrieve
    title: Searching the handbook
    collections: [starter-handbook]
    top_n: 4

  answer:
    kind: llm
    title: From the handbook
    reply: true
    history: 4
    system: >-
      You answer staff questions in two or three sentences, using only the passages that you are given.
      After each fact, put its passage's ref in square brackets. If the passages do not say, admit it.
    prompt: |
      Passages:
      {{ lookup.context }}

      The question: {{ input.message }}

edges:
  - {from: start, to: sort}
  - {from: sort, to: lookup, branch: handbook}
  - {from: lookup, to: answer}
  - {from: sort, to: helpdesk/front, branch: other}
  - {from: helpdesk/front, to: helpdesk/it, kind: transfer, when: "A device, an account or software is not working"}
  - {from: helpdesk/it, to: helpdesk/front, kind: transfer, when: The person has moved on to something that is not about IT}
