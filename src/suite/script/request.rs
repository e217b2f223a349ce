//! Reads a step's `request`. What it returns has one spelling: a method in capitals, and texts
//! for the values of `query`, `headers`, `form` and `auth`.

use serde_json::{Map, Value};

use crate::base::diagnostic::{did_you_mean, excerpt};
use crate::base::format::{Node, fields};

pub(crate) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// They say where a request goes and where it ends.
const OWN_HEADERS: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];

pub(super) fn read_request(node: Node) -> Option<Value> {
    if !node.is_map() {
        return node.mismatch("a map", "write it as `request: {method: GET, path: /orders}`");
    }
    fields!(node, "a request" => method, path, query, headers, auth, json, form, body);
    if let Some(second) = [json, form, body].into_iter().flatten().nth(1) {
        second.key().error("a request has only one of `json`, `form` and `body`", "remove one");
    }
    let parts = [
        ("method", method.and_then(read_method)),
        ("path", path.and_then(read_path)),
        ("query", query.map(read_pairs)),
        ("headers", headers.map(|node| node.entries().filter_map(read_header).collect())),
        ("auth", auth.and_then(read_auth)),
        ("json", json.and_then(read_json)),
        ("form", form.map(read_pairs)),
        ("body", body.and_then(read_text)),
    ];
    let parts = parts.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Some(Map::from_iter(parts).into())
}

/// Its own, or else POST for a request with a body and GET for one without.
pub(crate) fn method_of(request: &Value) -> &str {
    let has_body = ["json", "form", "body"].iter().any(|key| request.get(key).is_some());
    request["method"].as_str().unwrap_or(if has_body { "POST" } else { "GET" })
}

/// Such as `POST /orders, json {"item":"tea"}`.
pub(super) fn describe(request: &Value) -> String {
    let line = format!("{} {}", method_of(request), request["path"].as_str().unwrap_or("/"));
    let parts = request.as_object().into_iter().flatten();
    let parts = parts.filter(|(key, _)| !["method", "path"].contains(&key.as_str()));
    parts.fold(line, |line, (key, value)| format!("{line}, {key} {value}"))
}

/// Whether a server would take a segment of the path for "the folder above" or "this folder".
pub(crate) fn has_dot_segment(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default().to_ascii_lowercase().replace("%2e", ".");
    // Some servers decode a slash before they resolve the dots.
    path.replace("%2f", "/")
        .replace("%5c", "/")
        .split(['/', '\\'])
        .any(|segment| matches!(segment.split(';').next(), Some("." | "..")))
}

fn read_method(node: Node) -> Option<Value> {
    let method = node.name()?.to_ascii_uppercase();
    if method == "CONNECT" || !method.bytes().all(|it| it.is_ascii_uppercase() || it == b'-') {
        return node.mismatch("a method", format!("write one such as {}", METHODS.join(", ")));
    }
    if let Some(help) = did_you_mean(&method, METHODS).filter(|_| !METHODS.contains(&&*method)) {
        node.warn(format!("`{method}` is not a usual method"), help);
    }
    Some(method.into())
}

fn read_path(node: Node) -> Option<Value> {
    let path = node.name()?;
    if !path.starts_with('/') || path.starts_with("//") {
        let help = "write what follows the service's address, such as `/orders`";
        return node.mismatch("a path that starts with one `/`", help);
    }
    if has_dot_segment(path) {
        let help = "a request stays below the service's address, so give that less of a path";
        return node.refuse("a path cannot have `.` or `..` as a segment", help);
    }
    Some(path.into())
}

/// A list stands for the name with each of its values.
fn read_pairs(node: Node) -> Value {
    let read = |value: Node| match value.is_list() {
        true => value.items().map(read_text).collect::<Option<_>>(),
        false => read_text(value),
    };
    node.entries().filter_map(|(name, value)| Some((name, read(value)?))).collect()
}

/// Null takes away a header that every request would have.
fn read_header<'d>((name, value): (&'d str, Node<'d>)) -> Option<(&'d str, Value)> {
    let is_allowed = |it: u8| it.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&it);
    if name.is_empty() || !name.bytes().all(is_allowed) {
        let message = format!("`{}` cannot be the name of a header", excerpt(name, 60));
        return value.key().refuse(message, "use letters, digits and `-`");
    }
    if OWN_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name)) {
        return value.key().refuse(format!("a step cannot set the header `{name}`"), "remove it");
    }
    if value.is_null() && !value.is_blank() {
        return Some((name, Value::Null));
    }
    if value.scalar().is_some_and(|text| text.contains(|it: char| it.is_control() && it != '\t')) {
        return value
            .refuse("a header cannot have a line break or a control character", "remove it");
    }
    Some((name, read_text(value)?.as_str()?.trim().into()))
}

fn read_auth(node: Node) -> Option<Value> {
    fields!(node, "`auth`" => user, password);
    let [user, password] = [(user, "user"), (password, "password")]
        .map(|(value, key)| node.require(value, "`auth`", key).and_then(read_text));
    Some(serde_json::json!({"user": user?, "password": password?}))
}

fn read_json(node: Node) -> Option<Value> {
    match node.is_null() {
        true => node.mismatch("a value", "remove it, or write `{}`; `body: 'null'` sends null"),
        false => Some(node.json()),
    }
}

/// As written, so that `1.10` and `007` keep their digits.
fn read_text(node: Node) -> Option<Value> {
    match node.is_null() {
        true => node.mismatch("a text", "put it in quotes; `''` is the empty text"),
        false => node.text().map(Value::from),
    }
}
