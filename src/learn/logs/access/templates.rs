//! Which of a model's events a logged request is, by their `request`.

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::learn::logs::known::{KnownEvents, KnownRequest};
use crate::suite::script::{method_of, replace_names};

/// Stands for `{{name}}` while a template is escaped. A model's texts have no NUL.
const GAP: &str = "\0";

/// A request as the log has it.
pub(super) struct Logged<'l> {
    pub method: &'l str,
    /// Below the service's address.
    pub path: &'l str,
    pub query: &'l str,
    pub status: Option<u16>,
    pub user: &'l str,
    pub is_static: bool,
}

/// A text in which `{{name}}` stands for anything but a slash.
struct Pattern {
    regex: Regex,
    /// How many characters are given.
    fixed: usize,
}

impl Pattern {
    fn new(template: &str) -> Option<Self> {
        let text = decoded(&replace_names(template, |_| Some(GAP.into())));
        let parts: Vec<_> = text.split(GAP).map(regex::escape).collect();
        let regex = Regex::new(&format!("^{}$", parts.join("[^/]+"))).ok()?;
        Some(Self { regex, fixed: text.replace(GAP, "").len() })
    }
}

struct Template {
    event: String,
    method: String,
    path: Pattern,
    ends_with_slash: bool,
    /// Such a path would fit any static file in its folder.
    ends_with_name: bool,
    query: Vec<(String, Option<Pattern>)>,
    status: Vec<u16>,
    user: Option<Pattern>,
}

impl Template {
    fn new(KnownRequest { event, request, status }: &KnownRequest) -> Option<Self> {
        let target = request["path"].as_str().unwrap_or("/");
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let listed = request["query"].as_object().into_iter().flatten();
        let listed =
            listed.map(|(key, value)| (key.clone(), value.as_str().and_then(Pattern::new)));
        Some(Self {
            event: event.clone(),
            method: method_of(request).into(),
            path: Pattern::new(path.trim_end_matches('/'))?,
            ends_with_name: path.ends_with("}}"),
            ends_with_slash: path.ends_with('/'),
            query: pairs(query).map(|(key, it)| (key, Pattern::new(&it))).chain(listed).collect(),
            status: status.clone(),
            user: request["auth"]["user"].as_str().and_then(Pattern::new),
        })
    }

    /// How closely it fits, if it does. `path` is decoded, and has no slash at its end.
    fn fit(&self, logged: &Logged, path: &str) -> Option<impl Ord + Copy + use<>> {
        let has_status = logged.status.is_some_and(|it| self.status.contains(&it));
        if self.method != logged.method || !has_status && !self.status.is_empty() {
            return None;
        }
        let is_file = logged.is_static && self.ends_with_name;
        (!is_file && self.path.regex.is_match(path)).then_some(())?;
        let query: Vec<_> = pairs(logged.query).collect();
        let has_key = |key: &String| query.iter().any(|it| it.0 == *key);
        self.query.iter().all(|it| has_key(&it.0)).then_some(())?;
        let has_value = |(key, value): &&(String, Option<Pattern>)| {
            query.iter().any(|it| {
                it.0 == *key && value.as_ref().is_some_and(|value| value.regex.is_match(&it.1))
            })
        };
        let values = self.query.iter().filter(has_value).count();
        // Many servers never log the user, so only a user who is there tells anything.
        let has_user = self.user.as_ref().is_some_and(|it| it.regex.is_match(logged.user));
        let has_slash = self.ends_with_slash == logged.path.ends_with('/');
        Some((self.path.fixed, self.query.len(), values, has_status, has_user, has_slash))
    }
}

#[derive(Default)]
pub(super) struct Templates(Vec<Template>);

impl Templates {
    pub fn of(known: &KnownEvents) -> Self {
        Self(known.requests.iter().filter_map(Template::new).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of the events that fit best.
    pub fn events(&self, logged: &Logged) -> Vec<&str> {
        let path = decoded(logged.path.trim_end_matches('/'));
        let fits: Vec<_> =
            self.0.iter().filter_map(|it| Some((it.fit(logged, &path)?, &*it.event))).collect();
        let best = fits.iter().map(|it| it.0).max();
        let mut names: Vec<_> =
            fits.iter().filter(|it| Some(it.0) == best).map(|it| it.1).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// An escaped slash stays escaped, since it ends no segment.
fn decoded(text: &str) -> String {
    let text = text.replace("%2F", "%252F").replace("%2f", "%252F");
    percent_decode_str(&text).decode_utf8_lossy().into_owned()
}

fn pairs(query: &str) -> impl Iterator<Item = (String, String)> {
    let pairs = query.split('&').filter(|it| !it.is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(key, value)| (decoded(key), decoded(&value.replace('+', " "))))
}
