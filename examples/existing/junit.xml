<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
  <testsuite name="pytest" errors="0" failures="0" skipped="1" tests="4" time="0.055">
    <testcase classname="test_cash_machine" name="test_withdrawal" time="0.001"/>
    <testcase classname="test_cash_machine" name="test_cancelling" time="0.001"/>
    <testcase classname="test_cash_machine" name="test_three_wrong_pins" time="0.000">
      <skipped type="pytest.skip" message="the machine does not keep cards yet">test_cash_machine.py:25: the machine does not keep cards yet</skipped>
    </testcase>
    <testcase classname="test_cash_machine" name="test_opening_balance" time="0.000"/>
  </testsuite>
</testsuites>
