tests:
  Four right answers pass:
    script:
      - say: run quiz
      - click: Follow the link
      - expect: The correct answer is **Report it**.
      - click: Five random words
      - say: "1"
      - click: To the security team
      - click: Revoke the key
      - expect: {says: You passed with 4 of 5., status: succeeded}

  Three are not enough:
    script:
      - say: run quiz
      - {answer: right, times: 3}
      - {answer: wrong, times: 2}
      - expect: {says: "You got 3 of 5, and 4 is a pass.", steps: {praise: not_run}}
