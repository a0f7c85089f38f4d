people:
  tom: {email: travel@example.com}
  pia: {email: purchasing@example.com}

tests:
  A small claim is made in private, and needs no approval:
    stubs:
      book: {status: 201}
    script:
      - say: run expenses
      - expect: {dm: sam, says: "How much did you spend?"}
      - say: "42.50"
      - click: Meals
      - attach: lunch.pdf
      - expect: {says: Your claim is approved., steps: {review: not_run}}
      - expect: {channel: C0FINANCE, says: "Sam, 42.5 for meals: approved."}
      - expect:
          requests:
            book: {body: {claimant: sam@example.com, amount: 42.5, outcome: approved}, files: [lunch.pdf]}

  A large claim goes to the approver for its category:
    stubs:
      book: {status: 201}
    script:
      - say: run expenses
      - say: 1,200
      - click: Equipment
      - attach: laptop.pdf
      - expect: {dm: pia, says: [Sam claims 1200 for equipment., laptop.pdf]}
      - expect: {dm: tom, silent: true}
      - approve: pia
      - expect: {says: Your claim is approved., requests: {book: {body: {approver: purchasing@example.com}}}}

  A rejection gives its reason:
    stubs:
      book: {status: 201}
    script:
      - say: run expenses
      - say: "900"
      - click: Travel
      - attach: flight.pdf
      - {reject: tom, reason: Take the train}
      - expect: "Your claim is rejected: Take the train"

  A claim expires, and accounting is down:
    stubs:
      book: {fail: timeout}
    script:
      - say: run expenses
      - say: "900"
      - click: Travel
      - attach: flight.pdf
      - wait: 3d
      - expect: Your claim is expired, but the accounting system did not confirm it.
