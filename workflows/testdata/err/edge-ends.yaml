steps:
  review: {kind: approval, message: "Go?"}
  done: {kind: reply, text: Done}
edges:
  - {from: start, to: review}
  - {from: review, to: doen, branch: approved}
  - {from: reveiw, to: end, branch: rejected}
  - {from: review, to: start, branch: timed_out}
  - {from: end, to: done}
  - {from: done}
  -
