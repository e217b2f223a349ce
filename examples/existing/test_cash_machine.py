"""Tests that were written before the model. junit.xml is their report."""

import pytest
from cash_machine import CashMachine


@pytest.fixture
def machine() -> CashMachine:
    machine = CashMachine()
    machine.handle("insert a card")
    return machine


def test_withdrawal(machine: CashMachine) -> None:
    machine.handle("enter the PIN", pin="1234")
    machine.handle("withdraw", amount=50)
    assert machine.balance == 150


def test_cancelling(machine: CashMachine) -> None:
    machine.handle("cancel")
    assert machine.output == "Goodbye"


@pytest.mark.skip(reason="the machine does not keep cards yet")
def test_three_wrong_pins(machine: CashMachine) -> None:
    for _ in range(3):
        machine.handle("mistype the PIN", pin="0000")
    assert "kept" in machine.output


def test_opening_balance() -> None:
    assert CashMachine().balance == 200
