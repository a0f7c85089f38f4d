# Conversation tests for hello.yaml. They need no network and no model. Run them with: bobbin test
tests:
  A good day:
    script:
      - say: run hello
      - expect: Is your day going well?
      - click: "Yes"
      - expect: {says: "Glad to hear it, Sam.", status: succeeded}

  A bad day:
    script:
      - say: run hello
      - click: "No"
      - expect: What is in the way?
      - say: The printer
      - expect: {says: "Sorry to hear that: The printer", status: succeeded}
