<?xml version="1.0" encoding="UTF-8"?>
<goalml version="1" name="ATM">
  <goal name="Run a trusted bank">
    <permutation>
      <goal name="Provide ATM services"/>
      <goal name="Prevent unauthorized access">
        <alternation>
          <goal name="Have valid PIN"/>
          <goal name="Retain unauthenticated card"/>
        </alternation>
      </goal>
    </permutation>
  </goal>

  <!-- The plan is that of Winbladh, Alspaugh, Ziv and Richardson (UCI-ISR-06-8), Figure 7. -->
  <plan name="ATM Session" goal="Provide ATM services">
    <goal name="Read card"/>
    <goal name="Get PIN"/>
    <iteration goal="Try to provide services">
      <goal name="Read transaction type"/>
      <goal name="Send transaction request to bank"/>
      <alternation>
        <sequence goal="Do authenticated transaction">
          <alternation goal="Have valid PIN">
            <sequence/>
            <sequence>
              <goal name="Get PIN"/>
            </sequence>
            <sequence>
              <goal name="Get PIN"/>
              <goal name="Get PIN"/>
            </sequence>
          </alternation>
          <goal name="Do transaction"/>
          <goal name="Print receipt"/>
          <goal name="Ask if the customer wants another transaction"/>
          <alternation>
            <sequence/>
            <goal name="Eject ATM card"/>
          </alternation>
        </sequence>
        <sequence goal="Retain unauthenticated card">
          <goal name="Get PIN"/>
          <goal name="Get PIN"/>
          <goal name="Permanently retain ATM card"/>
        </sequence>
      </alternation>
    </iteration>
    <goal name="End session"/>
  </plan>
</goalml>
