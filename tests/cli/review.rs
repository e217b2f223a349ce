//! `scentree review`
