# Written by scentree, version 1, checksum f486a613280f
# Counted by scentree from 4 sessions of till.csv.
version: 1
name: till.csv
measure: risk
max_steps: 2  # learned as 2
start: start
states:
  start:
    events:
      - {event: open, count: 4, to: open}
  leave: {}
  open:
    events:
      - {event: pay, count: 3, to: pay}
      - {event: leave, count: 1, to: leave}
      - {unknown: true, count: 1}
  pay: {}
