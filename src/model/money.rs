//! What turns weights into money: a currency, a number of sessions, and a rate of faults.

use rust_decimal::Decimal;

use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::format::number::{self, NumberError, to_f64};
use crate::base::format::{Node, fields};

/// The signs that each stand for some of these currencies.
const SIGNS: [(&str, &[&str]); 6] = [
    ("€", &["EUR"]),
    ("£", &["GBP"]),
    ("¥", &["JPY", "CNY"]),
    ("₹", &["INR"]),
    ("₩", &["KRW"]),
    ("$", &["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"]),
];

#[derive(Clone, Debug)]
pub(crate) struct Money {
    pub currency: String,
    /// How many sessions there are, and in which period.
    pub sessions: Option<(f64, String)>,
    /// The chance that an untested event is faulty.
    pub fault_rate: Option<f64>,
}

impl Money {
    pub(super) fn read([currency, sessions, fault_rate]: [Option<Node>; 3]) -> Option<Self> {
        let Some(currency) = currency else {
            for node in [sessions, fault_rate].into_iter().flatten() {
                let message = format!("{} has no effect without `currency`", node.label());
                node.key().warn(message, "add such as `currency: EUR`, and write impacts in it");
            }
            return None;
        };
        let (sessions, fault_rate) =
            (sessions.and_then(read_sessions), fault_rate.and_then(Node::share).map(to_f64));
        let name = currency.name()?;
        if name.contains(|c: char| c.is_numeric()) {
            return currency.mismatch("the name of a currency", "write such as `EUR` or `USD`");
        }
        Some(Self { currency: name.to_owned(), sessions, fault_rate })
    }

    /// Whether a code or a sign stands for this currency.
    pub fn is_called(&self, name: &str) -> bool {
        let is_sign_of = |sign: &str, code: &str| {
            SIGNS.iter().any(|it| it.0 == sign && it.1.contains(&&*code.to_uppercase()))
        };
        let own = &self.currency;
        own.eq_ignore_ascii_case(name) || is_sign_of(name, own) || is_sign_of(own, name)
    }
}

fn read_sessions(node: Node) -> Option<(f64, String)> {
    const OWNER: &str = "`sessions`";
    if !node.is_map() {
        return node.mismatch("a map", "write `sessions: {count: 20000, per: month}`");
    }
    fields!(node, OWNER => count, per);
    let (count, per) = (node.require(count, OWNER, "count"), node.require(per, OWNER, "per"));
    let (count, per) = (count?, per?.name()?);
    match count.amount()? {
        zero if zero.is_zero() => {
            count.mismatch("above 0", "with no sessions, nothing would be at risk")
        }
        count => Some((to_f64(count), per.to_owned())),
    }
}

/// The value of `500 EUR`, `EUR 500` or `€500`. `None` if the text names no currency.
pub(crate) fn amount_of(text: &str, money: Option<&Money>) -> Option<Result<Decimal, Diagnostic>> {
    let is_name = |c: char| c.is_alphabetic() || SIGNS.iter().any(|it| it.0.starts_with(c));
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let digits = unsigned.trim_matches(is_name);
    let name = unsigned.strip_prefix(digits).or(unsigned.strip_suffix(digits))?;
    let is_currency = money.is_some_and(|it| it.is_called(name))
        || SIGNS.iter().any(|it| it.0 == name)
        || name.len() == 3 && name.bytes().all(|it| it.is_ascii_uppercase());
    if !is_currency || !digits.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (text, digits) = (excerpt(text, 60), digits.trim());
    let unreadable = |error: NumberError| {
        Diagnostic::error(format!("the amount in `{text}` {error}")).with_help(match error {
            NumberError::AmbiguousComma => "write it without a thousands separator",
            _ => error.help(),
        })
    };
    Some(match money {
        None => Err(Diagnostic::error(format!("`{text}` is money, but the model has no currency"))
            .with_help(format!("add `currency: {name}` to the model"))),
        Some(money) if !money.is_called(name) => {
            let own = &money.currency;
            Err(Diagnostic::error(format!("`{text}` is not in the model's currency, {own}"))
                .with_help(format!("convert it to {own}; a model has one currency")))
        }
        // Half the world writes a thousand as `1.000 EUR`.
        Some(_) if number::ambiguous_mark(digits).is_some() => {
            Err(unreadable(NumberError::AmbiguousComma))
        }
        Some(_) => number::formatted(&format!("{sign}{digits}")).map_err(unreadable),
    })
}

/// A number that may be written as money. `plain` reads it otherwise.
pub(super) fn read<'d>(
    node: Node<'d>,
    money: Option<&Money>,
    plain: impl FnOnce(Node<'d>) -> Option<Decimal>,
) -> Option<Decimal> {
    let text = node.scalar().filter(|_| !node.is_number());
    match text.and_then(|text| amount_of(text, money)) {
        Some(amount) => node.check(amount),
        None => plain(node),
    }
}

/// Like [`read`], for what cannot be negative.
pub(super) fn read_amount<'d>(
    node: Node<'d>,
    money: Option<&Money>,
    plain: impl FnOnce(Node<'d>) -> Option<Decimal>,
) -> Option<Decimal> {
    match read(node, money, plain)? {
        amount if amount < Decimal::ZERO => node.mismatch("0 or more", "leave out the minus"),
        amount => Some(amount),
    }
}
