//! A learned model's first lines: where its counts are from, and whether it was edited since.

use std::path::Path;

use crate::base::diagnostic::counted;
use crate::base::fingerprint::Fingerprint;
use crate::base::format::Syntax;
use crate::base::overwrite::checksum;
use crate::base::text::read_text;
use crate::model::write::ModelFile;

const OPENING: &str = "# Counted by scentree from ";
/// JSON has no comments, so its checksum is its first key.
const KEY: &str = "checksum";

/// The file below its header. An updated model may hold a person's work, so it gets no checksum.
pub(super) fn text(
    mut file: ModelFile,
    syntax: Syntax,
    log: &str,
    sessions: usize,
    is_fresh: bool,
) -> String {
    file.data.above.retain(|comment| !comment.starts_with(OPENING) && !checksum::is_in(comment));
    file.data.remove(KEY);
    let body = file.text(syntax);
    if syntax == Syntax::Json {
        return if is_fresh { with_key(&body) } else { body };
    }
    let (name, sessions) = (log.escape_debug(), counted(sessions, "session"));
    let text = format!("{OPENING}{sessions} of {name}.\n{body}");
    if is_fresh { checksum::added(checksum::HASH, &text) } else { text }
}

fn with_key(json: &str) -> String {
    let hash = Fingerprint::of_lines(json.lines());
    json.replacen('\n', &format!("\n  \"{KEY}\": \"{hash}\",\n"), 1)
}

/// Whether the file is a learned model that nobody has edited.
pub(crate) fn is_untouched(path: &Path) -> bool {
    let has_key = |text: &str| {
        let others = text.lines().enumerate().filter(|it| it.0 != 1).map(|it| it.1);
        with_key(&others.collect::<Vec<_>>().join("\n")).lines().eq(text.lines())
            && text.lines().count() > 2
    };
    read_text(path)
        .is_ok_and(|text| checksum::matches(&text) && text.contains(OPENING) || has_key(&text))
}
