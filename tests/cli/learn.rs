//! `scentree learn`
