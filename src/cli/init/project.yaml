# A project. Here and in the folders below, `scentree plan`, `run`, `status` and `report` need no
# arguments. Paths are relative to this file. Commit it with the suites and the evidence.
version: 1
model: model.yaml

# `plan` adds to the suites, and `run` and `evidence add` to the evidence.
suites: [suites]
evidence: evidence

# What `run` starts: {cmd: python3 adapter.py}, {base_url: "http://localhost:8000"} or {rules: FILE}.
system: {rules: rules.yaml}

# `plan` aims at this, and `status --gate` holds the project to it.
done:
  confidence: 80%
  failed: 0
  # tags: {payments: 100%}

# map: map.yaml                             # the path that each of your existing tests takes
# max_age: 90d                              # older passes do not count
# sources: {"tag:payments": [src/pay/**]}   # for `evidence expire --changed`
