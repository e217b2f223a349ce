# Written by scentree, version 1, checksum d7fdabdcb84f
Feature: Till

  @pay-537cd7f4b11a
  Scenario: pay-537cd7f4b11a
    Given a new session
    When "sign in" happens with {"password": "right"}
    Then the solutions are {"signed in": "established"}
    When "pay" happens with {"action": "pay"}
    Then the solutions are {"paid": "established", "signed in": "established"}

  @mistype-2779f48a9635
  Scenario: mistype-2779f48a9635
    Given a new session
    When "mistype" happens with {"password": "wrong"}
    Then the solutions are {"refused": "established"}
