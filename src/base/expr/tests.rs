use super::*;

struct Values(Vec<Value>);

impl Scope for Values {
    fn value(&self, variable: u32) -> Value {
        self.0[variable as usize]
    }

    fn is(&self, variable: u32, text: u32) -> Option<bool> {
        Some(self.value(variable) == Value::Text(text))
    }
}

#[test]
fn functions_are_written_as_they_are_read() {
    let source =
        r#"between(1, 2, a or b, not matches(c, "x\\.y"), -min(1, max(d, e + 1)) * 2 > 0)"#;
    assert_eq!(parse(source).unwrap().to_string(), source);
    for source in ["min(1)", "between(0.5, 2, a)", "matches(a, b)", "known(a, b)"] {
        assert!(parse(source).is_err(), "{source}");
    }
}

#[test]
fn and_or_and_not_follow_kleenes_tables() {
    let (f, u, t) = (Some(false), None, Some(true));
    let values = Values(vec![Value::Bool(false), Value::Missing, Value::Bool(true)]);
    let table = |join: fn(Vec<Expr<u32>>) -> Expr<u32>| {
        [0, 1, 2]
            .map(|a| [0, 1, 2].map(|b| join(vec![Expr::Name(a), Expr::Name(b)]).truth(&values)))
    };
    assert_eq!(table(Expr::All), [[f, f, f], [f, u, u], [f, u, t]]);
    assert_eq!(table(Expr::Any), [[f, u, t], [u, u, t], [t, t, t]]);
    assert_eq!([0, 1, 2].map(|a| Expr::Not(Expr::Name(a).into()).truth(&values)), [t, u, f]);
}

#[test]
fn every_spelling_has_its_precedence_and_is_written_back() {
    for (source, written) in [
        ("a||b&&!c", "a or b and not c"),
        ("(a OR b) And c", "(a or b) and c"),
        ("not a = 1", "not (a == 1)"),
        ("!a == b", "(not a) == b"),
        ("a - (b - c) * -d / 1e-2 >= -.5", "a - (b - c) * -d / 0.01 >= -0.5"),
        ("a + b*3%2 % (c % d)", "a + b * 3 % 2 % (c % d)"),
        ("(a - b) - (c - d)", "a - b - (c - d)"),
        ("x not in [1, 'b']", r#"not (x == 1 or x == "b")"#),
        (r#"`a\`b` != 'it\'s "\\'"#, r#"`a\`b` != "it's \"\\""#),
        ("known(`and`) and answered(größe)", "known(`and`) and answered(größe)"),
    ] {
        let parsed = parse(source).unwrap();
        assert_eq!(parsed.to_string(), written);
        assert_eq!(parse(written).unwrap(), parsed);
    }
}

#[test]
fn a_mistake_is_quoted_with_its_remedy() {
    for (source, message, help) in [
        ("engine start == 1", "from `start == 1` on", "backticks"),
        ("x > 1,5", "from `,5` on", "decimal point"),
        ("1 < x < 3", "from `< 3` on", "`and`"),
        ("x > 5kg", "from `5kg` on", "without a unit"),
        ("x > 50% - 3", "from `50% - 3` on", "without a unit"),
        ("x == 'a", "from `'a` on", "close it"),
        ("(a", "ends too early", "`)`"),
        ("", "ends too early", "a name"),
        ("sqrt(x)", "from `sqrt(x)` on", "known(name)"),
        (&"(".repeat(100_000), "100 levels", "split"),
        (&"1+".repeat(100_000), "100 levels", "split"),
        (&"not ".repeat(100_000), "100 levels", "split"),
    ] {
        let error = parse(source).unwrap_err();
        assert!(
            error.message().contains(message) && error.help().unwrap().contains(help),
            "{error}"
        );
    }
}
