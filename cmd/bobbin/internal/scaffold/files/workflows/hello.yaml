# A workflow is named after its file. Try this one with: bobbin chat hello
description: Asks how your day is going, and answers

# Each step has a name and a kind.
steps:
  mood:
    kind: ask
    ask: confirm
    question: Hello! Is your day going well?

  # A template, in {{ }}, reads the steps that came before.
  check:
    kind: condition
    branches:
      - name: good
        when: {left: "{{ mood.confirmed }}", op: equals, right: true}

  glad:
    kind: reply
    text: Glad to hear it, {{ run.user.name }}.

  trouble:
    kind: ask
    ask: text
    question: What is in the way?

  noted:
    kind: reply
    text: "Sorry to hear that: {{ trouble.answer }}"

# Edges say what comes next. A branch is taken for one outcome of a step.
edges:
  - {from: start, to: mood}
  - {from: mood, to: check}
  - {from: check, to: glad, branch: good}
  - {from: check, to: trouble, branch: else}
  - {from: trouble, to: noted}
