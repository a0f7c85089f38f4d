name: release
description: A gate between two programs
nodes:
  - {id: build, bash: built $KEELSON_ARGUMENTS}
  - {id: gate, approval: {message: "Ship $build.output?"}, depends_on: [build]}
  - {id: ship, bash: fail or ship $KEELSON_NODE_build_OUTPUT, depends_on: [gate]}
