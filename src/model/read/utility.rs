//! Utilities: a number, or attributes that the model weighs.

use rust_decimal::Decimal;

use crate::base::diagnostic::did_you_mean;
use crate::base::format::Node;
use crate::model::money::{self, Money};

pub(super) struct Attributes<'d> {
    /// Without `attributes`, every attribute weighs 1.
    weights: Option<Vec<(&'d str, Decimal)>>,
    money: Option<Money>,
}

impl<'d> Attributes<'d> {
    pub fn read(node: Option<Node<'d>>, money: Option<Money>) -> Self {
        let weight = |node| money::read(node, money.as_ref(), Node::decimal).unwrap_or_default();
        let weights = node.map(|node| node.entries().map(|it| (it.0, weight(it.1))).collect());
        Self { weights, money }
    }

    pub fn utility(&self, node: Node) -> Option<Decimal> {
        let number = |node| money::read(node, self.money.as_ref(), Node::decimal);
        if !node.is_map() {
            return number(node);
        }
        let largest = Decimal::from(10_u64.pow(18));
        let mut sum = Some(Decimal::ZERO);
        for (name, value) in node.entries() {
            if let (Some(weight), Some(value)) = (self.weight(name, value), number(value)) {
                sum = sum.and_then(|sum| sum.checked_add(value.checked_mul(weight)?));
            }
        }
        sum.filter(|sum| sum.abs() <= largest).or_else(|| {
            node.refuse("this utility is too large", "use larger units, so that it is at most 1e18")
        })
    }

    fn weight(&self, name: &str, value: Node) -> Option<Decimal> {
        let Some(weights) = &self.weights else { return Some(Decimal::ONE) };
        let found = weights.iter().find(|(known, _)| *known == name);
        found.map(|&(_, weight)| weight).or_else(|| {
            let help = did_you_mean(name, weights.iter().map(|(known, _)| known))
                .unwrap_or_else(|| format!("add `{name}: WEIGHT` to the model's `attributes`"));
            value.key().refuse(format!("the attribute `{name}` has no weight"), help)
        })
    }
}
