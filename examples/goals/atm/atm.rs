//! A cash machine whose arguments are what a customer types: a PIN, an amount, and after that
//! whatever it asks for.
//!
//! As in the paper, it counts three tries after the first, and so allows a fourth. `--mended`
//! counts the first too.

const PIN: &str = "4711";

struct Machine {
    keys: std::vec::IntoIter<String>,
    retries: u32,
    balance: u32,
}

impl Machine {
    fn ask(&mut self, prompt: &str) -> String {
        println!("{prompt}");
        self.keys.next().unwrap_or_default()
    }

    fn read_pin(&mut self) -> String {
        // <goal name="Get PIN"/>
        self.ask("Enter your PIN.")
    }

    fn authenticate(&mut self, pin: &mut String) -> bool {
        // <goal name="Send transaction request to bank"/>
        for _ in 0..self.retries {
            if pin != PIN {
                *pin = self.read_pin();
            }
        }
        pin == PIN
    }

    fn serve(&mut self) {
        // <goal name="Read card"/>
        let mut pin = self.read_pin();
        loop {
            // <goal name="Read transaction type"/>
            let amount = self.ask("How much?").parse().unwrap_or(0).min(self.balance);
            if !self.authenticate(&mut pin) {
                // <goal name="Permanently retain ATM card"/>
                println!("Your card has been retained.");
                return;
            }
            self.balance -= amount;
            // <event name="paid out" amount="{amount}" balance="{self.balance}"/>
            // <goal name="Do transaction"/>
            println!("You took {amount}, and have {} left.", self.balance);
            // <goal name="Print receipt"/>
            // <goal name="Ask if the customer wants another transaction"/>
            if self.ask("Anything else?") != "yes" {
                // <goal name="Eject ATM card"/>
                println!("Take your card.");
                return;
            }
        }
    }
}

fn main() {
    let (flags, keys): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|it| it == "--mended");
    let retries = if flags.is_empty() { 3 } else { 2 };
    Machine { keys: keys.into_iter(), retries, balance: 500 }.serve();
    // <goal name="End session"/>
}
