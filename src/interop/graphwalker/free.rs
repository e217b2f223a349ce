//! Variables that test code sets, so that the model cannot tell their values.

use foldhash::HashSet;

use crate::base::expr::Expr;

/// Whether `--free given` means the variable that is called `name` in `model`.
pub(super) fn is_meant(given: &str, name: &str, model: &str) -> bool {
    let within = given.strip_prefix(model).and_then(|rest| rest.strip_prefix('.'));
    given == name || within == Some(name) || name.strip_prefix("global.") == Some(given)
}

/// What is left of a guard if each condition on a `free` variable comes out as the edge needs it.
/// `None` if the guard then always holds.
pub(super) fn loosened(guard: &Expr, free: &HashSet<String>) -> Option<Expr> {
    Some(towards(true, guard, free)).filter(|left| left == guard || *left != Expr::Bool(true))
}

fn towards(wanted: bool, expr: &Expr, free: &HashSet<String>) -> Expr {
    match expr {
        _ if !expr.variables().iter().any(|name| free.contains(name)) => expr.clone(),
        Expr::Not(part) => match towards(!wanted, part, free) {
            Expr::Bool(truth) => Expr::Bool(!truth),
            part => Expr::Not(part.into()),
        },
        Expr::All(parts) | Expr::Any(parts) => {
            let is_all = matches!(expr, Expr::All(_));
            let parts = parts.iter().map(|part| towards(wanted, part, free));
            let mut parts: Vec<_> = parts.filter(|part| *part != Expr::Bool(is_all)).collect();
            match parts.len() {
                _ if parts.contains(&Expr::Bool(!is_all)) => Expr::Bool(!is_all),
                0 => Expr::Bool(is_all),
                1 => parts.remove(0),
                _ if is_all => Expr::All(parts),
                _ => Expr::Any(parts),
            }
        }
        _ => Expr::Bool(wanted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::expr::parse;

    #[test]
    fn only_the_conditions_on_other_variables_are_left() {
        let free = HashSet::from_iter(["f".to_owned()]);
        for (guard, left) in [
            ("f", None),
            ("!f", None),
            ("a || f > 2", None),
            ("a && f == b", Some("a")),
            ("!(a || f) && b", Some("not a and b")),
            ("!(a && f)", None),
            ("a || b", Some("a or b")),
        ] {
            let loosened = loosened(&parse(guard).unwrap(), &free);
            assert_eq!(loosened.map(|it| it.to_string()).as_deref(), left, "{guard}");
        }
    }
}
