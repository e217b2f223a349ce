//! Conditions and formulas, as expressions.

use super::CHOICE_SEPARATOR;
use crate::base::expr::{Arithmetic, Comparison, Expr, MAX_DEPTH};
use crate::base::xml::{Element, Read};

/// When a rule is saved as text, each level may need both a `not` and a bracket, and the text must
/// still parse.
const MAX_LEVELS: usize = MAX_DEPTH / 2 - 1;

fn deeper(element: Element, depth: usize) -> Read<usize> {
    match depth < MAX_LEVELS {
        true => Ok(depth + 1),
        false => Err(element.error(format!("this is nested more than {MAX_LEVELS} levels deep"))),
    }
}

pub(super) fn condition(element: Element, depth: usize) -> Read<Expr> {
    if element.tag() != "Condition" {
        return Err(element.unsupported_tag());
    }
    let depth = deeper(element, depth)?;
    let name = || element.attribute("name").map(str::to_owned);
    let parts = || element.children().map(|part| condition(part, depth)).collect::<Read<Vec<_>>>();
    let joined = |join: fn(Vec<Expr>) -> Expr, if_empty| {
        parts().map(|parts| if parts.is_empty() { Expr::Bool(if_empty) } else { join(parts) })
    };
    let count =
        |name| element.attribute(name).and_then(|it| element.number(it)).map(|it| it as u32);
    let text = || element.sole_child().map(Element::whole_text);
    let compared = |comparison| {
        let number = Expr::Number(element.number(element.attribute("value")?)?);
        Ok(Expr::compare(Expr::Name(name()?), comparison, number))
    };
    match element.attribute("type")? {
        "and" => joined(Expr::All, true),
        "or" => joined(Expr::Any, false),
        "not" => Ok(Expr::Not(condition(element.sole_child()?, depth)?.into())),
        "MofN" => Ok(Expr::Between([count("min")?, count("max")?], parts()?.into())),
        "equal" => Ok(equal(&name()?, element.needs(element.get("value"), "value")?)),
        "choiceYes" => Ok(Expr::Is(name()?, "Yes".into())),
        "choiceNo" => Ok(Expr::Is(name()?, "No".into())),
        "DState" => Ok(Expr::Is(name()?, element.attribute("value")?.to_lowercase())),
        "known" => Ok(Expr::Known(name()?)),
        // Unlike `not known`, this is false while the question is unanswered.
        "unknown" => {
            Ok(Expr::All(vec![Expr::Answered(name()?), Expr::Not(Expr::Known(name()?).into())]))
        }
        "textEqual" => Ok(Expr::Is(name()?, text()?)),
        "textContains" => {
            Ok(Expr::Matches(name()?, format!("(?s).*{}.*", regex::escape(&text()?))))
        }
        "matches" => Ok(Expr::Matches(name()?, as_in_java(element.attribute("regex")?))),
        "numEqual" => compared(Comparison::Equal),
        "numLess" => compared(Comparison::Less),
        "numLessEqual" => compared(Comparison::AtMost),
        "numGreater" => compared(Comparison::Greater),
        "numGreaterEqual" => compared(Comparison::AtLeast),
        "numIn" => within(&name()?, element.sole_child()?),
        other => Err(element.unsupported("condition", other)),
    }
}

/// Several choices must all be among the answers.
fn equal(name: &str, value: &str) -> Expr {
    let is = |choice: &str| Expr::Is(name.into(), choice.trim().into());
    match value.contains(CHOICE_SEPARATOR) {
        true => Expr::All(value.split_terminator(CHOICE_SEPARATOR).map(is).collect()),
        false => is(value),
    }
}

/// Java's `\d`, `\s` and `\w` know only ASCII, whereas Rust's know all of Unicode.
fn as_in_java(pattern: &str) -> String {
    let (mut spelt, mut characters) = (String::new(), pattern.chars());
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        let class = match escaped.map(|it| it.to_ascii_lowercase()) {
            Some('d') => "digit",
            Some('s') => "space",
            Some('w') => "word",
            _ => {
                spelt.extend([character].into_iter().chain(escaped));
                continue;
            }
        };
        let negation = if escaped.is_some_and(char::is_uppercase) { "^" } else { "" };
        spelt += &format!("[[:{negation}{class}:]]");
    }
    spelt
}

fn within(name: &str, interval: Element) -> Read<Expr> {
    use Comparison::{AtLeast, AtMost, Greater, Less};
    let (above, below) = match interval.attribute("type")? {
        "LeftClosedRightClosedInterval" => (AtLeast, AtMost),
        "LeftClosedRightOpenInterval" => (AtLeast, Less),
        "LeftOpenRightClosedInterval" => (Greater, AtMost),
        "LeftOpenRightOpenInterval" => (Greater, Less),
        other => return Err(interval.unsupported("interval", other)),
    };
    let compare =
        |comparison, bound| Expr::compare(Expr::Name(name.into()), comparison, Expr::Number(bound));
    let side = |attribute, comparison| {
        Ok(match (interval.attribute(attribute)?.to_ascii_lowercase().as_str(), comparison) {
            // A formula may give an infinity, which lies within an interval that is closed there.
            ("infinity" | "+infinity", AtMost) | ("-infinity", AtLeast) => {
                Expr::Any(vec![compare(Less, 0.0), compare(AtLeast, 0.0)])
            }
            ("infinity" | "+infinity", _) => compare(comparison, f64::MAX),
            ("-infinity", _) => compare(comparison, f64::MIN),
            (text, _) => compare(comparison, interval.number(text)?),
        })
    };
    Ok(Expr::All(vec![side("lower", above)?, side("upper", below)?]))
}

pub(super) fn formula(element: Element, depth: usize) -> Read<Expr> {
    let depth = deeper(element, depth)?;
    let kind = element.attribute("type")?;
    let functions = [("min", Arithmetic::Min), ("max", Arithmetic::Max)];
    let operation = Arithmetic::SIGNS.iter().chain(&functions).find(|(sign, _)| *sign == kind);
    match (element.tag(), kind, operation) {
        ("FormulaPrimitive", "QNumWrapper", _) => {
            Ok(Expr::Name(element.sole_child()?.text().into()))
        }
        ("FormulaPrimitive", "FormulaNumber", _) => {
            element.number(element.sole_child()?.text()).map(Expr::Number)
        }
        ("FormulaTerm", _, Some(&(_, operation))) => {
            let [left, right] = element.parts(["arg1", "arg2"])?;
            let argument =
                |part, name| formula(Element::sole_child(element.needs(part, name)?)?, depth);
            Ok(Expr::calculate(argument(left, "arg1")?, operation, argument(right, "arg2")?))
        }
        _ => Err(element.unsupported("formula", kind)),
    }
}
