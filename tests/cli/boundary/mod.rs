mod generating;
mod mistakes;
mod networks;
mod notation;
mod reasoning;

use crate::support::Folder;

fn examples() -> Folder {
    Folder::with_example("boundary")
}
