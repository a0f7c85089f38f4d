people:
  ana: {roles: [admin]}

tests:
  An admin approves:
    script:
      - say: run request
      - expect: {says: "What kind of thing do you need?", buttons: [Equipment, Software, Access]}
      - click: Software
      - say: A diagram editor
      - expect: {dm: ana, says: [Sam asks for software., A diagram editor], buttons: [Approve, Edit, Reject]}
      - approve: ana
      - expect: {says: "Your request was approved: A diagram editor", status: succeeded}

  An admin changes the request first:
    script:
      - say: run request
      - click: Equipment
      - {click: Answer, fill: Three monitors}
      - {approve: ana, edit: One monitor}
      - expect: {says: "approved with changes: One monitor", not: Three monitors}

  A rejection gives its reason:
    script:
      - say: run request
      - click: Access
      - say: The payroll database
      - {reject: ana, reason: Only finance has that}
      - expect: "Your request was rejected: Only finance has that"

  Nobody decides in three days:
    script:
      - say: run request
      - click: Access
      - say: The wiki
      - wait: 2d23h
      - expect: {silent: true, status: waiting}
      - wait: 1h
      - expect: Nobody decided within three days.
      - expect: {dm: ana, buttons: []}
