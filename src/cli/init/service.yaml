# A web service that keeps notes. Replace the requests with your service's own.
version: 1
name: My service

# What testing costs: for each case, for each step, and once for writing each event's test.
cost: {case: 5, step: 1, write: 15, unit: min}

# A state is what a session has done so far, and an event is a request that can come next.
start: empty
states:
  empty:
    events:
      - event: create a note
        count: 90                   # how often, against the other events of this state
        impact: high                # if it goes wrong: low, medium, high, critical, or a number
        request: {method: POST, path: /notes, json: {text: Buy tea}}
        status: 201                 # a check; a step without any earns nothing
        capture: {note: $.id}       # later steps write {{note}}
        to: created
      - event: create an empty note
        count: 9
        impact: medium
        request: {method: POST, path: /notes, json: {}}
        status: 400
        to: empty
      - {unknown: true, count: 1}   # what nobody foresaw, which keeps the confidence below 100%

  created:
    stop: 20                        # how often the session ends here
    events:
      - event: read the note
        count: 60
        impact: medium
        request: {path: "/notes/{{note}}"}
        data: {$.text: Buy tea}     # a JSONPath, and the value that it must select
        to: created
      - event: delete the note
        count: 20
        impact: high
        request: {method: DELETE, path: "/notes/{{note}}"}
        status: 204
        to: deleted

  deleted:
    stop: 95
    events:
      - event: read the deleted note
        count: 5
        impact: critical
        request: {path: "/notes/{{note}}"}
        status: 404
        to: deleted
