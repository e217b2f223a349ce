//! Which segments of a path are ids, so that `/orders/17` and `/orders/23` are one route.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

use crate::base::ordered::IndexMap;

pub(super) const ID: &str = "{id}";

/// A longer path is cut, since it becomes an event's name.
const MAX_BYTES: usize = 500;
const MAX_DEPTH: usize = 12;
/// More different names than this below one path are users' or products', and no programmer's.
const MAX_NAMES: usize = 100;

/// Braces are among them, since `{{name}}` in a request would be replaced.
const UNSAFE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'\\').add(b'{').add(b'}').add(b'#').add(b'`');

/// The path as it can be sent again, with `{id}` for each segment that looks like one.
pub(super) fn folded(path: &str) -> String {
    let path = encoded(path);
    let fold = |(depth, segment): (usize, &str)| {
        // `;jsessionid=…` is the visitor's.
        let segment = segment.split(';').next().unwrap_or_default();
        let is_extension =
            |it: &str| it.len() <= 5 && it.bytes().all(|it| it.is_ascii_alphabetic());
        let stem =
            segment.rsplit_once('.').filter(|it| is_extension(it.1)).map_or(segment, |it| it.0);
        match segment.contains('@') || segment.contains("%40") {
            true => ID.to_owned(),
            false if is_id(stem, depth) => [ID, &segment[stem.len()..]].concat(),
            false => segment.to_owned(),
        }
    };
    let mut route = path.split('/').enumerate().map(fold).collect::<Vec<_>>().join("/");
    if route.len() > MAX_BYTES {
        route.truncate(route[..MAX_BYTES].rfind('/').unwrap_or(0) + 1);
        route.push_str(ID);
    }
    route
}

/// In ASCII. Servers log a byte as `\xe4`, and Apache a quote as `\"`.
pub(super) fn encoded(path: &str) -> String {
    let path = path.replace("\\\\", "%5C").replace("\\x", "%").replace("\\\"", "\"");
    utf8_percent_encode(&path, UNSAFE).to_string()
}

/// `17`, `ORD-204`, a UUID and a hash are ids. `v2`, `oauth2` and `i18n` are words.
fn is_id(text: &str, depth: usize) -> bool {
    static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let anywhere = r"(?ix) ^ [0-9]+ (?: [,_-] .* )? $ | [0-9]{4} | [0-9a-f]{8}
            | [0-9] [a-z]+ [0-9] [a-z0-9]{3} | [a-z0-9]{3} [0-9] [a-z]+ [0-9]";
        let below_a_name =
            "[0-9]{3}|^(?:[a-z]{1,2}|[A-Z]+)[_-]?[0-9]+$|^[a-z]{2,8}_[A-Za-z0-9]{12,}$";
        let version = r"(?i)^v[0-9]{1,2}(?:\.[0-9]+)*(?:(?:alpha|beta)[0-9]*)?$";
        [anywhere, below_a_name, version, "%.."]
            .map(|it| Regex::new(it).expect("the pattern is valid"))
    });
    let [anywhere, below_a_name, version, escape] = &*PATTERNS;
    // An escaped letter has no digits.
    let text = escape.replace_all(text, "~");
    text.contains(|it: char| it.is_ascii_digit())
        && !version.is_match(&text)
        && (anywhere.is_match(&text) || depth > 1 && below_a_name.is_match(&text))
}

/// The paths below which only their number shows names to be ids, as in `/users/ann`, each with
/// the names that are frequent enough to stay.
#[derive(Default)]
pub(super) struct Crowds(pub IndexMap<String, HashSet<String>>);

impl Crowds {
    pub fn find(counts: &IndexMap<String, usize>) -> Self {
        let mut crowds = Self::default();
        let mut paths: Vec<_> = counts.iter().map(|(path, &count)| (path.clone(), count)).collect();
        for depth in 0..MAX_DEPTH {
            let mut below = IndexMap::<&str, HashMap<&str, usize>>::default();
            for (path, count) in &paths {
                let Some((at, _)) = path.match_indices('/').nth(depth) else { continue };
                let name = path[at + 1..].split('/').next().unwrap_or_default();
                *below.entry(&path[..=at]).or_default().entry(name).or_default() += count;
            }
            let before = crowds.0.len();
            for (parent, names) in below.into_iter().filter(|it| it.1.len() > MAX_NAMES) {
                let total: usize = names.values().sum();
                let kept = names.into_iter().filter(|it| it.0.is_empty() || it.1 * 50 > total);
                crowds.0.insert(parent.into(), kept.map(|it| it.0.into()).collect());
            }
            if crowds.0.len() > before {
                paths.iter_mut().for_each(|(path, _)| *path = crowds.folded(path));
            }
        }
        crowds
    }

    pub fn folded(&self, path: &str) -> String {
        let mut route = String::new();
        for segment in path.split('/').skip(1) {
            route.push('/');
            let is_id = self.0.get(&route).is_some_and(|kept| !kept.contains(segment));
            route.push_str(if is_id && !segment.is_empty() { ID } else { segment });
        }
        route
    }
}
