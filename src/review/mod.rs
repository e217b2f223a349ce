//! Signing cases off.
