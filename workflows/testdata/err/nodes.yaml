nodes:
  - {id: build, bash: make}
