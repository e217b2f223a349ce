//! Recursive descent, with a method for each level of precedence from the loosest.

use super::token::{QUOTING, Token, tokens, unexpected};
use super::tree::{Arithmetic, Comparison, Expr};
use crate::base::diagnostic::Diagnostic;

/// Everything that works on an expression recurses, so this bounds the stack.
pub(crate) const MAX_DEPTH: usize = 100;

type Parsed = Result<Expr, Diagnostic>;

/// The error has no location, since only the caller knows where the text is in its file.
pub(crate) fn parse(source: &str) -> Parsed {
    let mut tokens = tokens(source)?;
    tokens.reverse();
    let mut parser = Parser { tokens, depth: 0 };
    let expr = parser.any()?;
    match parser.tokens.last() {
        None => Ok(expr),
        Some((token, _)) => Err(parser.syntax_error(match token {
            Token::Sign(",") => "write numbers with a decimal point",
            Token::Sign(")") => "remove the `)`, or add its `(`",
            Token::Sign(_) => "join comparisons with `and` or `or`",
            _ => QUOTING,
        })),
    }
}

struct Parser<'s> {
    /// In reverse, so that `pop` gives the next token.
    tokens: Vec<(Token, &'s str)>,
    depth: usize,
}

impl Parser<'_> {
    fn any(&mut self) -> Parsed {
        self.joined("or", Self::all, Expr::Any)
    }

    fn all(&mut self) -> Parsed {
        self.joined("and", Self::negation, Expr::All)
    }

    fn negation(&mut self) -> Parsed {
        if self.take("not") {
            return Ok(Expr::Not(self.nested(Self::negation)?.into()));
        }
        self.comparison()
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        if let Some(comparison) = self.take_one_of(&Comparison::SIGNS) {
            return Ok(Expr::compare(left, comparison, self.sum()?));
        }
        let Expr::Name(_) = left else { return Ok(left) };
        if self.take("not") {
            self.expect("in")?;
            return Ok(Expr::Not(self.membership(&left)?.into()));
        }
        if self.take("in") { self.membership(&left) } else { Ok(left) }
    }

    /// `x in [a, b]` is `x == a or x == b`.
    fn membership(&mut self, name: &Expr) -> Parsed {
        self.expect("[")?;
        let equal = |parser: &mut Self| {
            Ok(Expr::compare(name.clone(), Comparison::Equal, parser.nested(Self::sum)?))
        };
        let any = self.joined(",", equal, Expr::Any)?;
        self.expect("]")?;
        Ok(any)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&Arithmetic::SIGNS[..2], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&Arithmetic::SIGNS[2..], Self::operand)
    }

    fn operand(&mut self) -> Parsed {
        const HELP: &str = "write a name, a value or `(` there";
        let Some((token, rest)) = self.tokens.pop() else { return Err(self.syntax_error(HELP)) };
        Ok(match token {
            Token::Number(value) => Expr::Number(value),
            Token::Text(text) => Expr::Text(text),
            Token::Name(name) if self.take("(") => self.call(&name, rest)?,
            Token::Name(name) => Expr::Name(name),
            Token::Sign(word @ ("true" | "false")) => Expr::Bool(word == "true"),
            // As in C, and unlike `not`, this binds more tightly than a comparison.
            Token::Sign("!") => Expr::Not(self.nested(Self::operand)?.into()),
            Token::Sign("-") => match self.nested(Self::operand)? {
                Expr::Number(value) => Expr::Number(-value),
                operand => Expr::Negate(operand.into()),
            },
            Token::Sign("(") => {
                let inner = self.nested(Self::any)?;
                self.expect(")")?;
                inner
            }
            Token::Sign(_) => return Err(unexpected(rest, HELP)),
        })
    }

    fn call(&mut self, function: &str, rest: &str) -> Parsed {
        const HELP: &str = "the functions are `known(name)`, `answered(name)`, `min(a, b)`, \
            `max(a, b)`, `matches(name, \"pattern\")` and `between(least, most, conditions…)`";
        let mut arguments = vec![self.nested(Self::any)?];
        while self.take(",") {
            arguments.push(self.nested(Self::any)?);
        }
        self.expect(")")?;
        let is_count = |number: &f64| f64::from(*number as u32) == *number;
        Ok(match (function.to_lowercase().as_str(), &arguments[..]) {
            ("known", [Expr::Name(name)]) => Expr::Known(name.clone()),
            ("answered", [Expr::Name(name)]) => Expr::Answered(name.clone()),
            ("min", [a, b]) => Expr::calculate(a.clone(), Arithmetic::Min, b.clone()),
            ("max", [a, b]) => Expr::calculate(a.clone(), Arithmetic::Max, b.clone()),
            ("matches", [Expr::Name(name), Expr::Text(pattern)]) => {
                Expr::Matches(name.clone(), pattern.clone())
            }
            ("between", [Expr::Number(min), Expr::Number(max), parts @ ..])
                if is_count(min) && is_count(max) =>
            {
                Expr::Between([*min as u32, *max as u32], parts.into())
            }
            _ => return Err(unexpected(rest, HELP)),
        })
    }

    fn joined(
        &mut self,
        sign: &str,
        part: impl Fn(&mut Self) -> Parsed,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.take(sign) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    /// Parses `a + b + c`. Each operation nests the tree one level deeper, so it counts towards the
    /// depth.
    fn chain(&mut self, signs: &[(&str, Arithmetic)], part: fn(&mut Self) -> Parsed) -> Parsed {
        let (depth, mut left) = (self.depth, part(self)?);
        while let Some(operation) = self.take_one_of(signs) {
            left = Expr::calculate(left, operation, self.nested(part)?);
            self.depth += 1;
        }
        self.depth = depth;
        Ok(left)
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth >= MAX_DEPTH {
            let message = format!("the expression is nested more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error(message).with_help("split it over several rules"));
        }
        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn take(&mut self, sign: &str) -> bool {
        self.tokens
            .pop_if(|(token, _)| matches!(token, Token::Sign(next) if *next == sign))
            .is_some()
    }

    fn take_one_of<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs.iter().find(|(sign, _)| self.take(sign)).map(|&(_, meaning)| meaning)
    }

    fn expect(&mut self, sign: &str) -> Result<(), Diagnostic> {
        match self.take(sign) {
            true => Ok(()),
            false => Err(self.syntax_error(&format!("`{sign}` must come there; {QUOTING}"))),
        }
    }

    fn syntax_error(&self, help: &str) -> Diagnostic {
        match self.tokens.last() {
            Some((_, rest)) => unexpected(rest, help),
            None => Diagnostic::error("the expression ends too early").with_help(help),
        }
    }
}
