//! Which variable of the relaxation stands where.

use crate::model::{Id, Place};
use crate::plan::network::{ArcId, Network};

#[derive(Clone, Copy)]
pub(super) struct Columns {
    arcs: u32,
    places: u32,
}

impl Columns {
    pub fn of(network: &Network) -> Self {
        Self { arcs: network.arcs.len() as u32, places: network.place_count() as u32 }
    }

    /// Whether the arc is taken at all.
    pub fn covered(self, arc: ArcId) -> u32 {
        arc.index() as u32
    }

    /// How often it is taken after the first time.
    pub fn again(self, arc: ArcId) -> u32 {
        self.arcs + arc.index() as u32
    }

    /// How many cases end there.
    pub fn ending(self, place: Place) -> u32 {
        2 * self.arcs + place.index() as u32
    }

    pub fn cases(self) -> u32 {
        2 * self.arcs + self.places
    }
}
