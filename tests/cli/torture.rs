//! `scentree torture`
