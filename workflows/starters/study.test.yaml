people:
  kim: {}

tests:
  A person's score carries on into their next thread:
    script:
      - say: run study
      - {answer: right, times: 5}
      - expect: 5 of 5 this round, and 5 of 5 in all.
      - {say: run study, thread: new}
      - {answer: wrong, times: 3}
      - {answer: right, times: 2}
      - expect: {says: "2 of 5 this round, and 7 of 10 in all.", vars: {right: 7, asked: 10}}

  Each person has a score of their own:
    script:
      - say: run study
      - {answer: right, times: 5}
      - {say: run study, as: kim, thread: new}
      - {answer: wrong, times: 5}
      - expect: 0 of 5 this round, and 0 of 5 in all.
