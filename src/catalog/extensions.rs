//! A line on each extension of the registry.
