//! Bufferization as a library.

mod options;
