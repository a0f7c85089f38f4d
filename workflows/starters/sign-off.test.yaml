people:
  sam: {roles: [admin]}

tests:
  The report is signed off:
    stubs:
      repository: "yes"
      uncommitted: "0"
      disk: 41%
      changes: "- Fix the login page"
      report: "Disk in use: 41%"
      record: Signed off by sam@example.com
    script:
      - say: run sign-off
      - expect: {says: "Disk in use: 41% Ready to go?", status: waiting}
      - approve: sam
      - expect: {says: Signed off by sam@example.com, status: succeeded}

  Outside a repository no changes are listed, and a rejection records nothing:
    stubs:
      repository: "no"
      uncommitted: "0"
      disk: 41%
      report: The working folder has no git history.
    script:
      - say: run sign-off
      - expect: {steps: {changes: skipped, decide: waiting}}
      - {reject: sam, reason: Not today}
      - expect: {not: Signed off, requests: {record: []}}
