//! `scentree analyze`
