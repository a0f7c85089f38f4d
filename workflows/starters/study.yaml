# Five questions at random from a bank of 300, with each person's running score across threads.
# The bank is model-written. Replace it with any spreadsheet that has the same columns, saved as CSV.
description: Five questions from a bank of 300, with your running score

data:
  bank: data/study-bank.csv

vars:
  right: {type: number, default: 0, scope: user}
  asked: {type: number, default: 0, scope: user}

steps:
  round:
    kind: ask
    title: Study
    ask: choice
    preface: Five questions. Tap an answer, or type it.
    items: "{{ data.bank }}"
    sample: 5

  # One set both reads and writes, so two rounds that end together both count.
  tally:
    kind: set
    values:
      right: "{{ vars.right + round.score }}"
      asked: "{{ vars.asked + round.total }}"

  result:
    kind: reply
    title: Your score
    text: >-
      {{ round.score }} of {{ round.total }} this round, and {{ tally.right }} of {{ tally.asked }} in all.
      Say `run study` for five more.

edges:
  - {from: start, to: round}
  - {from: round, to: tally}
  - {from: tally, to: result}
