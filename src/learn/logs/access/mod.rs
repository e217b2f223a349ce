//! A web server's access log, in the common or the combined format of Apache and nginx.

mod ids;
mod routes;
mod templates;

use std::io::BufRead;
use std::net::IpAddr;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{Captures, Regex};

pub(super) use self::routes::{Routes, Tie};
use super::fields::{Fields, Unread, Visit};
use crate::base::diagnostic::{Diagnostic, excerpt};
use crate::base::sheet::Input;

pub(super) const ROUTE: &str = "route";
pub(super) const VISITOR: &str = "ip+agent";

/// `%h %l %u %t "%r" %>s %b`, and then `"%{Referer}i" "%{User-agent}i"`. Servers escape a quote
/// with a backslash, but old ones wrote it bare. A line may be cut short within its agent.
/// Behind a proxy, `X-Forwarded-For` is often added at either end.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x) ^
        (?: " (?<relayed> [0-9a-fA-F.:,\x20-]* ) " \x20 )?
        (?<front> (?: [^"\t,;{] | ,\x20 )+? ) \x20+
        \[ (?<time> [0-9]{1,4} [/-] [^\]]+ ) \] \x20+
        " (?<request> (?: [^"\\] | \\. )* | .*? ) " \x20+
        (?<status> [0-9]{3} | - ) (?: \x20+ (?<bytes> [0-9]+ | - ) | $ )
        (?: \x20+ " (?<referer> (?: [^"\\] | \\. )* ) "
            \x20+ " (?<agent> (?: [^"\\] | \\. )* ) "?
            (?: \x20+ " (?<forwarded> [^"]* ) " )? )?"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Whether most of the first lines are an access log's.
pub(super) fn claims(start: &str) -> bool {
    let lines = start.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let lines: Vec<_> = lines.take(20).collect();
    let count = lines.iter().filter(|line| LINE.is_match(line)).count();
    count > 0 && 2 * count >= lines.len()
}

pub(super) fn scan(input: &Input, visit: Visit) -> Result<Unread, Diagnostic> {
    let (mut text, mut unread) = (input.text()?, Unread::default());
    let (mut line, mut fields) = (String::new(), Fields::default());
    for number in 1.. {
        line.clear();
        fields.clear();
        text.start_record();
        if text.read_line(&mut line).map_err(|error| input.unreadable(&error))? == 0 {
            break;
        }
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut leave_out = |why| unread.leave_out(why, input.place(number, 1));
        match LINE.captures(line).map(|parts| add_fields(&parts, &mut fields)) {
            None if line.is_empty() => {}
            None => leave_out("as not in the common or the combined format"),
            Some(None) => leave_out("for want of a method and a path"),
            Some(Some(())) if visit(number, &fields)?.is_break() => break,
            Some(Some(())) => {}
        }
    }
    Ok(unread)
}

/// `None` for what scanners and broken connections leave in place of a request.
fn add_fields(parts: &Captures, fields: &mut Fields) -> Option<()> {
    let part = |name| parts.name(name).map_or("", |it| it.as_str());
    let (method, target) = part("request").split_once(' ')?;
    let target = target.rsplit_once(" HTTP/").map_or(target, |it| it.0).trim();
    // A request to a proxy has the whole address.
    let address = target.strip_prefix("http://").or(target.strip_prefix("https://"));
    let target = address.map_or(target, |it| it.find('/').map_or("/", |at| &it[at..]));
    let is_method = (1..=20).contains(&method.len())
        && method.bytes().all(|it| it.is_ascii_uppercase() || it == b'-');
    if !is_method || !target.starts_with('/') {
        return None;
    }
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let front: Vec<_> = part("front").split_whitespace().collect();
    let client = client(&front);
    // The usual spelling is read here, since trying every spelling takes far longer.
    let time = Timestamp::strptime("%d/%b/%Y:%H:%M:%S %z", part("time"));
    let forwarded = ["forwarded", "relayed"]
        .into_iter()
        .filter_map(|it| part(it).split(',').next())
        .find(|it| is_address(it));
    let agent = Some(part("agent")).filter(|it| !it.is_empty()).unwrap_or("-");
    for (key, value) in [
        ("ip", front.get(client)?.trim_end_matches(',')),
        ("agent", &excerpt(agent, 200)),
        (
            "user",
            front.get(client + 2..).and_then(<[_]>::last).filter(|it| **it != "-").unwrap_or(&""),
        ),
        ("time", &time.map_or_else(|_| part("time").to_owned(), |it| it.to_string())),
        (ROUTE, &format!("{method} {}", ids::folded(path))),
        ("method", method),
        ("path", path),
        ("query", query),
        ("status", part("status")),
        ("bytes", part("bytes")),
        ("referer", part("referer")),
        ("host", client.checked_sub(1).map_or("", |host| front[host])),
        ("forwarded", forwarded.unwrap_or_default()),
    ] {
        fields.push(key, value);
    }
    Some(())
}

/// Which word is the client. A virtual host may come before it, and proxies or a user's name with
/// spaces after it.
fn client(words: &[&str]) -> usize {
    let usual = words.len().saturating_sub(3);
    let listed = words.iter().position(|word| word.ends_with(','));
    let is_usual = words.get(usual).is_some_and(|word| is_address(word));
    let first = || words.iter().position(|word| is_address(word));
    listed.or(is_usual.then_some(usual)).or_else(first).unwrap_or(usual)
}

fn is_address(word: &str) -> bool {
    word.trim().parse::<IpAddr>().is_ok()
}
