version: 1
reviews:
  mistype-2779f48a9635:
    decision: rejected
    content: 5b18256385c7
    note: ask twice
  pay-537cd7f4b11a:
    decision: accepted
    content: 288546e1948e
    by: QA
