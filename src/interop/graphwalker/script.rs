//! The part of JavaScript that guards and actions are written in. Most of it reads as scentree's
//! own conditions do; what would read differently is refused.

use super::semantics::NULL;
use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::expr::{self, Action, Arithmetic, Expr, assignment_sign, statements, unquoted};

const HELP: &str = "scentree follows variables, numbers, texts, comparisons, `! && || + - * / %` \
                    and assignments; rewrite it, or import with `--ignore-guards`";

/// `None` if there is only a comment.
pub(super) fn guard(script: &str) -> Result<Option<Expr>, Diagnostic> {
    let plain = plain(script);
    match plain.trim().trim_end_matches(';') {
        "" => Ok(None),
        source if assignment_sign(source).is_some() => {
            let error = Diagnostic::error(format!("`{}` has `=`, which assigns", shown(source)));
            Err(error.with_help("write `==` to compare, or move the assignment to the actions"))
        }
        source if has_lookalike(source) => Err(refuse(source)),
        source => {
            expr::parse(source).ok().filter(has_no_call).map(Some).ok_or_else(|| refuse(source))
        }
    }
}

pub(super) fn actions(script: &str) -> Result<Vec<Action>, Diagnostic> {
    let mut actions = Vec::new();
    for statement in statements(&plain(script)) {
        // JavaScript also ends a statement at the end of a line, where it cannot go on.
        let by_line = || statement.lines().filter(|it| !it.trim().is_empty()).map(action).collect();
        let read = action(statement).map(|action| vec![action]).or_else(by_line);
        actions.extend(read.ok_or_else(|| refuse(statement))?);
    }
    Ok(actions)
}

fn action(statement: &str) -> Option<Action> {
    let statement = statement.trim();
    let declared = ["var ", "let ", "const "].iter().find_map(|it| statement.strip_prefix(it));
    let statement = declared.unwrap_or(statement);
    let has_lookalike = assignment_sign(statement).is_some() && has_lookalike(statement);
    expr::parse_action(statement).ok().filter(|it| !has_lookalike && has_no_call(&it.value))
}

/// JavaScript has none of scentree's functions, so one of the same name is the test code's own.
fn has_no_call(expr: &Expr) -> bool {
    let mut has_call = false;
    expr.walk(&mut |part| {
        has_call |= matches!(
            part,
            Expr::Known(_)
                | Expr::Answered(_)
                | Expr::Matches(..)
                | Expr::Between(..)
                | Expr::Calculate(Arithmetic::Min | Arithmetic::Max, _)
        );
    });
    !has_call
}

/// `--n` would read as two negations, a template as a quoted name, and the octal `010` as ten.
fn has_lookalike(source: &str) -> bool {
    let opens_template =
        |(at, sign): (usize, char)| source[at + sign.len_utf8()..].starts_with('`');
    let is_octal = |at: usize| {
        matches!(source.as_bytes()[at..], [b'0', b'0'..=b'9', ..])
            && !source[..at].ends_with(is_in_word)
    };
    source.starts_with('`')
        || unquoted(source)
            .any(|it| source[it.0..].starts_with("--") || opens_template(it) || is_octal(it.0))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// Without comments, with `==` and `!=` for `===` and `!==`, and with a text for `null`.
fn plain(mut script: &str) -> String {
    const SPECIAL: [&str; 5] = ["//", "/*", "===", "!==", "null"];
    let null = Expr::Text(NULL.to_owned()).to_string();
    let mut plain = String::new();
    let special = |script: &str| {
        let sign_at = |at: usize| SPECIAL.into_iter().find(|sign| script[at..].starts_with(sign));
        unquoted(script).find_map(|(at, _)| Some((at, sign_at(at)?)))
    };
    while let Some((at, sign)) = special(script) {
        let (before, rest) = (&script[..at], &script[at + sign.len()..]);
        let past = |end| rest.split_once(end).map_or("", |(_, rest)| rest);
        let (kept, rest) = match sign {
            "//" => ("\n", past("\n")),
            "/*" => (" ", past("*/")),
            "null" if before.ends_with(is_in_word) || rest.starts_with(is_in_word) => (sign, rest),
            "null" => (null.as_str(), rest),
            _ => (&sign[..2], rest),
        };
        plain.extend([before, kept]);
        script = rest;
    }
    plain + script
}

fn refuse(source: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not understood", shown(source))).with_help(HELP)
}

fn shown(source: &str) -> String {
    excerpt(source, 60).replace(['\n', '\r'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn javascript_becomes_the_language_of_conditions() {
        let guard = guard("!a === b /* it's so */ && url !== 'http://x';").unwrap().unwrap();
        assert_eq!(guard.to_string(), "(not a) == b and url != \"http://x\"");
        let guard = super::guard("nullable != null && a.null != 'null'").unwrap().unwrap();
        assert_eq!(guard.to_string(), r#"nullable != "(null)" and a.null != "null""#);
        let actions = actions("var a = 1, b = a\nc-- // done\n;global.n += 2").unwrap();
        let spelt: Vec<_> = actions.iter().map(Action::to_string).collect();
        assert_eq!(spelt, ["a = 1", "b = a", "c = c - 1", "global.n = global.n + 2"]);
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        for source in
            ["a = 1", "--n > 0", "a == `b`", "n == 010", "f(a)", "max(a, b) > 1", "a ? b : c"]
        {
            assert!(guard(source).is_err(), "{source}");
        }
        for source in ["a = --b", "a = b = 1", "if (a) { b = 1; }", "a = [1, 2]", "a = b++"] {
            assert!(actions(source).is_err(), "{source}");
        }
    }
}
