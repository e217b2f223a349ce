//! The event of each request: one of the model's, or else its route.

use std::ops::ControlFlow;

use foldhash::HashSet;
use serde_json::{Value, json};

use super::ids::{Crowds, ID, encoded};
use super::templates::{Logged, Templates};
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::ordered::{IndexMap, IndexSet};
use crate::learn::logs::known::KnownEvents;
use crate::learn::logs::source::{Record, Source};
use crate::suite::script::{METHODS, has_dot_segment};

/// So many rows are looked at to find what the paths have in common.
const SAMPLE_ROWS: usize = 50_000;
/// So many of them are tried below each address that the service may have.
const BASE_ROWS: usize = 1000;
const MAX_BASE_SEGMENTS: usize = 3;

const STATIC: &str = "css js mjs map png jpg jpeg gif svg ico webp avif bmp xbm woff woff2 ttf otf \
                      eot mp3 mp4 webm swf wasm webmanifest";

pub(in crate::learn::logs) enum Tie<'r> {
    /// The model's events that fit it best.
    Events(Vec<&'r str>),
    Route(String),
    StaticFile,
}

#[derive(Default)]
pub(in crate::learn::logs) struct Routes {
    crowds: Crowds,
    templates: Templates,
    /// The path of the service's address, which the model's requests leave out.
    base: String,
    hosts: IndexSet<String>,
    is_behind_proxy: bool,
}

impl Routes {
    pub fn survey(source: &Source, known: Option<&KnownEvents>) -> Result<Self, Diagnostic> {
        let mut routes =
            Self { templates: known.map(Templates::of).unwrap_or_default(), ..Self::default() };
        let (mut paths, mut rows) = (IndexMap::<String, usize>::default(), 0);
        let mut bases = IndexMap::<String, HashSet<String>>::default();
        source.records_until(|record| {
            let route = route(record).1;
            if !is_static(record) {
                *paths.entry(route.to_owned()).or_default() += 1;
                rows += 1;
            }
            let is_tried = rows <= BASE_ROWS && !routes.templates.is_empty();
            let path = if is_tried { encoded(record.get("path")) } else { String::new() };
            for (at, _) in path.match_indices('/').take(MAX_BASE_SEGMENTS + 1) {
                let events = routes.templates.events(&logged(record, &path[at..]));
                let met = events.into_iter().map(str::to_owned);
                bases.entry(path[..at].to_owned()).or_default().extend(met);
            }
            let host = record.get("host").split(':').next().unwrap_or_default();
            routes
                .hosts
                .extend((!host.is_empty() && routes.hosts.len() < 100).then(|| host.into()));
            routes.is_behind_proxy |= !["", record.get("ip")].contains(&record.get("forwarded"));
            Ok(if rows == SAMPLE_ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        // The first is the empty one, which wins a tie.
        let best = bases.into_iter().rev().max_by_key(|(_, events)| events.len());
        routes.base = best.map(|it| it.0).unwrap_or_default();
        routes.crowds = Crowds::find(&paths);
        Ok(routes)
    }

    pub fn tie(&self, record: Record) -> Tie<'_> {
        if !self.templates.is_empty()
            && let Some(path) = self.below_base(&encoded(record.get("path")))
            && let events = self.templates.events(&logged(record, path))
            && !events.is_empty()
        {
            return Tie::Events(events);
        }
        match route(record) {
            _ if is_static(record) => Tie::StaticFile,
            (method, path) => Tie::Route(format!("{method} {}", self.crowds.folded(path))),
        }
    }

    /// The request that a route stands for, with `{{id}}`, `{{id2}}` and so on for its ids.
    pub fn request(&self, route: &str) -> Option<Value> {
        let (method, path) = route.split_once(' ').filter(|it| METHODS.contains(&it.0))?;
        let is_sendable =
            |it: &&str| !it.contains(' ') && !it.starts_with("//") && !has_dot_segment(it);
        let mut parts = self.below_base(path).filter(is_sendable)?.split(ID);
        let mut path = parts.next()?.to_owned();
        for (number, part) in (1..).zip(parts) {
            let number = if number > 1 { number.to_string() } else { String::new() };
            path.extend(["{{id", &number, "}}", part]);
        }
        Some(json!({"method": method, "path": path}))
    }

    fn below_base<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix(&self.base).filter(|rest| rest.starts_with('/'))
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let parents = &self.crowds.0;
        let crowds =
            format!("rare names below {} count as ids", some_of(parents.keys(), parents.len()));
        let base = format!("the model's requests are below `{}`", self.base);
        [(!parents.is_empty()).then_some(crowds), (!self.base.is_empty()).then_some(base)]
            .into_iter()
            .flatten()
    }

    pub fn warn_of_hosts(&self) -> Option<Diagnostic> {
        let hosts = some_of(&self.hosts, self.hosts.len());
        let warning = Diagnostic::warning(format!("the routes of {hosts} count together"));
        let help = "keep them apart with `--event host+route`";
        (self.hosts.len() > 1).then(|| warning.with_help(help))
    }

    pub fn warn_of_proxy(&self) -> Option<Diagnostic> {
        let warning = Diagnostic::warning("`ip` may be a proxy's, which merges visitors");
        let help = "tell them apart with `--session ip+forwarded+agent --gap 30m`";
        self.is_behind_proxy.then(|| warning.with_help(help))
    }
}

fn route(record: Record<'_>) -> (&str, &str) {
    record.get("route").split_once(' ').unwrap_or_default()
}

fn logged<'l>(record: Record<'l>, path: &'l str) -> Logged<'l> {
    let [method, query, status, user] =
        ["method", "query", "status", "user"].map(|it| record.get(it));
    Logged { method, path, query, status: status.parse().ok(), user, is_static: is_static(record) }
}

/// What a browser or a crawler fetches by itself.
fn is_static(record: Record) -> bool {
    let (method, path) = route(record);
    let extension = path.rsplit_once('.').map_or("", |it| it.1);
    let is_file = STATIC.split_whitespace().any(|it| it.eq_ignore_ascii_case(extension));
    matches!(method, "GET" | "HEAD") && (is_file || path == "/robots.txt")
}
