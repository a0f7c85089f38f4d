steps:
  review: {kind: approval, message: "Go?"}
  done: {kind: reply, text: "{{ review.branch }}"}
