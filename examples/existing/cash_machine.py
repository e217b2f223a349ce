"""The system under test."""


class CashMachine:
    def __init__(self) -> None:
        self.balance = 200
        self.solutions: dict[str, str] = {}
        self.output = ""

    def handle(self, event: str, pin: str | None = None, amount: int | None = None) -> None:
        if pin == "1234":
            self.solutions["authorised"] = "established"
            self.output = "Choose a service"
        elif pin is not None:
            self.output = "Try again"
        elif event == "cancel":
            self.output = "Goodbye"
        elif "authorised" not in self.solutions:
            self.output = "Enter your PIN"
        elif amount is None:
            self.output = f"You have {self.balance}"
        elif amount > self.balance:
            self.output = f"You can have at most {self.balance}"
        else:
            self.balance -= amount
            self.solutions["paid"] = "established"
            self.output = "Take your money"
