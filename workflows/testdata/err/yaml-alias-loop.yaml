x-loop: &loop
  inner: [*loop]
