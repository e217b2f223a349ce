//! The one reader of numbers as people write them, in files, cells and on the command line.

use std::fmt;

use rust_decimal::Decimal;

/// Leaves room to add up millions of values within a decimal's 28 digits.
pub(crate) const MAX_MAGNITUDE: f64 = 1e18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    Malformed,
    NotFinite,
    AmbiguousComma,
    TooLarge,
    TooLong,
    TooSmall,
    Negative,
    AboveOne,
}

impl NumberError {
    pub fn help(self) -> &'static str {
        match self {
            Self::Malformed => "write digits, with a decimal point and without a unit",
            Self::NotFinite => "write a finite number",
            Self::AmbiguousComma => "write it with a decimal point, or without the comma",
            Self::TooLarge => "use a larger unit, so that it is at most 1e18",
            Self::TooLong => "put it in quotes, to send it as a text",
            Self::TooSmall => "write 0, or a number of at least 1e-22",
            Self::Negative => "write 0 or more",
            Self::AboveOne => "write a number from 0 to 1, or a percentage with its `%`",
        }
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "is not a number",
            Self::NotFinite => "is not finite",
            Self::AmbiguousComma => "could have a decimal comma or a thousands separator",
            Self::TooLarge => "is too large",
            Self::TooLong => "has more digits than a number keeps",
            Self::TooSmall => "is too small to keep",
            Self::Negative => "is negative",
            Self::AboveOne => "is more than 100%",
        })
    }
}

pub(crate) fn decimal(text: &str) -> Result<Decimal, NumberError> {
    let is_in_range = |value: &Decimal| !value.is_zero() && to_f64(*value).abs() <= MAX_MAGNITUDE;
    let exact = || Decimal::from_str_exact(text).ok().filter(is_in_range);
    // `from_str_exact` also takes `1_0`, which is more likely a slip than a number.
    if let Some(value) = plain(text).or_else(|| exact().filter(|_| !text.contains('_'))) {
        return Ok(value);
    }
    let value = float(text)?;
    if value.abs() > MAX_MAGNITUDE {
        return Err(NumberError::TooLarge);
    }
    // Rounding to 28 places must not pass for the value: `1e-30` is not 0.
    let rounded: Decimal = value.to_string().parse().map_err(|_| NumberError::TooSmall)?;
    if (to_f64(rounded) - value).abs() > value.abs() * 1e-6 {
        return Err(NumberError::TooSmall);
    }
    Ok(rounded.normalize())
}

/// Nearly every number is a few digits and a point, and a large model has millions of them.
fn plain(text: &str) -> Option<Decimal> {
    let (is_negative, digits) = match text.as_bytes() {
        [b'-', digits @ ..] => (true, digits),
        digits => (false, digits),
    };
    if digits.len() > 18 || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut mantissa, mut places) = (0_i64, None);
    for (index, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => mantissa = mantissa * 10 + i64::from(byte - b'0'),
            b'.' if places.is_none() => places = Some(digits.len() - index - 1),
            _ => return None,
        }
    }
    Some(Decimal::new(if is_negative { -mantissa } else { mantissa }, places.unwrap_or(0) as u32))
}

pub(crate) fn float(text: &str) -> Result<f64, NumberError> {
    let text = text.trim().replace('−', "-");
    if ambiguous_mark(text.trim_start_matches(['-', '+'])) == Some(',') {
        return Err(NumberError::AmbiguousComma);
    }
    let text = if text.contains(',') { text.replacen(',', ".", 1) } else { text };
    // YAML spells these `.nan` and `.inf`.
    let word = text.trim_start_matches(['-', '+', '.']).to_ascii_lowercase();
    if matches!(word.as_str(), "nan" | "inf" | "infinity") {
        return Err(NumberError::NotFinite);
    }
    let value: f64 = text.parse().map_err(|_| NumberError::Malformed)?;
    let mut mantissa = text.chars().take_while(|c| !matches!(c, 'e' | 'E'));
    match value {
        _ if value.is_infinite() => Err(NumberError::TooLarge),
        0.0 if mantissa.any(|c| matches!(c, '1'..='9')) => Err(NumberError::TooSmall),
        _ => Ok(value),
    }
}

/// A number as a spreadsheet shows it: also `1.234,5`, `1,234.5`, `1 234`, `12 €`, and `(5)` for -5.
pub(crate) fn formatted(text: &str) -> Result<Decimal, NumberError> {
    decimal(text).or_else(|error| {
        let bare = text.replacen(['$', '€', '£', '¥'], "", 1);
        let loss = bare.trim().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        if let Some(loss) = loss.filter(|it| !it.contains(['(', '-'])) {
            return formatted(loss.trim()).map(|number| -number);
        }
        match ungrouped(bare.trim()) {
            Some(digits) if error == NumberError::Malformed => decimal(&digits),
            _ if bare != text => decimal(bare.trim()),
            _ => Err(error),
        }
    })
}

/// The text without its thousands separators, if they cannot be anything else.
fn ungrouped(text: &str) -> Option<String> {
    let is_mark = |c: char| matches!(c, ',' | '.' | '\'' | '’') || c.is_whitespace();
    let separator = text.chars().find(|&c| is_mark(c))?;
    let (whole, fraction) = text.split_once(|c| is_mark(c) && c != separator).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(separator).collect();
    let is_clear = groups.len() > 2 || !fraction.is_empty() || !matches!(separator, ',' | '.');
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    (is_clear && is_grouped).then(|| format!("{}.{fraction}", groups.concat()))
}

/// The mark in `25.000` or `1,500`, which could be a decimal mark or a thousands separator.
pub(crate) fn ambiguous_mark(digits: &str) -> Option<char> {
    let (whole, rest) = digits.split_at(digits.find(['.', ','])?);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && is_digits(whole);
    rest.chars().next().filter(|_| is_group && rest.len() == 4 && is_digits(&rest[1..]))
}

/// A number that is not negative.
pub(crate) fn amount(text: &str) -> Result<Decimal, NumberError> {
    let value = decimal(text)?;
    if value.is_sign_negative() && !value.is_zero() {
        return Err(NumberError::Negative);
    }
    Ok(value.abs())
}

/// `0.3`, `30%` or `1/3`, from 0 to 1.
pub(crate) fn share(text: &str) -> Result<Decimal, NumberError> {
    let divide = |part: &str, whole: Decimal| {
        let part = amount(part.trim())?;
        match part.checked_div(whole) {
            Some(value) if value.is_zero() && !part.is_zero() => Err(NumberError::TooSmall),
            value => value.ok_or(NumberError::NotFinite),
        }
    };
    let value = if let Some(percent) = text.trim_end().strip_suffix('%') {
        divide(percent, Decimal::ONE_HUNDRED)?
    } else if let Some((part, whole)) = text.split_once('/') {
        divide(part, amount(whole.trim())?)?
    } else {
        amount(text)?
    };
    // A computed probability can end a rounding error above 1.
    match value {
        _ if value <= Decimal::ONE => Ok(value),
        _ if to_f64(value) <= 1.0 + 1e-9 => Ok(Decimal::ONE),
        _ => Err(NumberError::AboveOne),
    }
}

/// A YAML or JSON number as JSON, whole if it was written so.
pub(super) fn json(text: &str) -> Result<serde_json::Number, NumberError> {
    let radix = |prefix, radix| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let unsigned = text.parse().ok().or(radix("0x", 16)).or(radix("0o", 8)).or(radix("0b", 2));
    if let Some(whole) = unsigned.map(Into::into).or(text.parse::<i64>().ok().map(Into::into)) {
        return Ok(whole);
    }
    if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        // As a float it would reach the system with other digits.
        return Err(NumberError::TooLong);
    }
    serde_json::Number::from_f64(float(text)?).ok_or(NumberError::NotFinite)
}

/// The nearest `f64` for up to 15 digits, and within two units of the last place beyond.
pub(crate) fn to_f64(value: Decimal) -> f64 {
    // Conversions from 128 bits are calls into the runtime, and this is done for every event.
    match (i64::try_from(value.mantissa()), 10_i64.checked_pow(value.scale())) {
        (Ok(mantissa), Some(power)) => mantissa as f64 / power as f64,
        _ => value.mantissa() as f64 / 10_i128.pow(value.scale()) as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::NumberError::*;
    use super::*;

    #[test]
    fn every_spelling_of_a_share_gives_the_same_value() {
        for text in ["0.25", ".25", "0,25", "0,250", "25%", "25 %", "25,0\u{a0}%", "1/4", "2.5e-1"]
        {
            assert_eq!(share(text), Ok(Decimal::new(25, 2)), "{text}");
        }
    }

    #[test]
    fn a_number_that_cannot_be_kept_is_refused() {
        let tiny = format!("0.{}1", "0".repeat(40));
        for (text, error) in [
            ("1e-30", TooSmall),
            ("1e-400", TooSmall),
            (&tiny, TooSmall),
            ("1e19", TooLarge),
            ("1e999", TooLarge),
            (".nan", NotFinite),
            ("-.inf", NotFinite),
            ("1,500", AmbiguousComma),
            ("1,500.5", Malformed),
            ("10 min", Malformed),
            ("", Malformed),
            ("-", Malformed),
            ("1.2.3", Malformed),
            ("1_0", Malformed),
        ] {
            assert_eq!(decimal(text), Err(error), "{text}");
        }
        assert_eq!(share("30"), Err(AboveOne));
        assert_eq!(share("-1%"), Err(Negative));
        assert_eq!(share("1/0"), Err(NotFinite));
    }

    #[test]
    fn small_and_long_numbers_keep_their_value() {
        assert_eq!(decimal("1e-20"), Ok(Decimal::new(1, 20)));
        assert_eq!(decimal("−1,5"), Ok(Decimal::new(-15, 1)));
        let long = to_f64(decimal("1.2345678901234567e-15").unwrap());
        assert!((long / 1.234_567_890_123_456_7e-15 - 1.0).abs() < 1e-12);
    }
}
