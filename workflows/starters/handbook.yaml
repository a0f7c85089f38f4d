# Answers from a handbook, and hands the thread to a person when it is unsure or has no model.
# The bot then stays out of the thread until they press Resolve.
# In your copy, change the collection, and who takes over.
description: Answers from a sample staff handbook, and fetches a person when it is unsure

follow_ups: all

steps:
  lookup: {kind: retrieve, title: Searching the handbook, collections: [starter-handbook], top_n: 4}

  draft:
    kind: llm
    title: Reading the handbook
    history: 4
    system: >-
      You answer staff questions in two or three sentences, using only the passages that you are given.
      After each fact, put its passage's ref in square brackets.
    prompt: |
      Passages:
      {{ lookup.context }}

      The question: {{ input.message }}
    output_fields:
      - {name: answer, type: string}
      - {name: sure, type: boolean, description: True only if the passages settle the question}
    on_error: branch

  check:
    kind: condition
    branches:
      - {name: sure, when: {left: "{{ draft.sure }}", op: equals, right: true}}

  answer: {kind: reply, title: From the handbook, text: "{{ draft.answer }}"}

  person:
    kind: handoff
    title: A question for a person
    to: {roles: [admin]}
    message: "I could not answer {{ run.user.name }} from the handbook: {{ input.message }}"
    expires_in: 2d

  back: {kind: reply, title: Handbook, text: I am back. Ask me anything else about the handbook.}
  lapsed: {kind: reply, title: Handbook, text: "Nobody took this up in two days, sorry. Please ask your manager."}

edges:
  - {from: start, to: lookup}
  - {from: lookup, to: draft}
  - {from: draft, to: check}
  - {from: draft, to: person, kind: error}
  - {from: check, to: answer, branch: sure}
  - {from: check, to: person, branch: else}
  - {from: person, to: back, branch: resolved}
  - {from: person, to: lapsed, branch: timed_out}
