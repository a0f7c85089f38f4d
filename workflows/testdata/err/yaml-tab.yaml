steps:
  hello:
	kind: reply
